"""Finding posts. Only final labels can be searched, so a search reveals no rater's answer."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from annotator.access import Right, may, visible_items
from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.posts.speakers import is_pseudonym
from annotator.models import Assignment, Item, Mark, Post, Study, User
from annotator.models.privacy.encryption import cell_digest, pseudonym_of
from annotator.models.privacy.sensitivity import sensitive

MOST_WORDS = 20
_TERM = re.compile(r'["“]([^"“”]+)["”]|(\S+)')


def matching_items(user: User, study: Study, filters: dict[str, Any]) -> QuerySet[Item]:
    items, wanted = (
        visible_items(user, study),
        {name: value for name, value in filters.items() if value},
    )
    if (
        (author := wanted.get("author"))
        and not is_pseudonym(author)
        and not may(study, Right.MANAGE)
    ):
        raise Refusal(
            gettext_noop(
                "Only an admin can search by an author’s name. "
                "Use the pseudonym that is shown on one of their posts."
            )
        )
    if not may(study, Right.REVIEW):  # "Disputed" would tell a junior that their partner differs.
        wanted = {
            name: wanted[name]
            for name in wanted.keys() & {"text", "label", "state", "since", "until"}
        }
        if wanted.get("state", Item.State.FINAL) != Item.State.FINAL:
            items = items.exclude(state=Item.State.FINAL)
            del wanted["state"]
    if text := wanted.get("text"):
        posts = _containing(
            Post.objects.filter(
                project=study.project_id, pk__range=wanted.get("among", (0, 2**62))
            ),
            text,
        )
        if user.memberships.filter(project=study.project_id, takes_flagged=False).exists():
            posts = posts.exclude(sensitive())  # A match would tell what is withheld.
        items = (
            items.filter(post__author__in=posts.values("author"))
            if study.is_timeline
            else items.filter(post__in=posts)
        )
    if key := wanted.get("label"):
        marks = Mark.under(key).filter(annotation=OuterRef("final"))
        items = items.filter(Exists(marks))
    if rater := wanted.get("rater"):
        seats = study.assignments.filter(
            rater=rater, status="submitted", purpose=Assignment.Purpose.WORK
        )
        items = items.filter(pk__in=seats.values("item"))
    if author := wanted.get("author"):
        names = [author, pseudonym_of(study.project_id, author)]
        items = items.filter(
            post__author__pseudonym__in=names if may(study, Right.MANAGE) else names[:1]
        )
    if (column := wanted.get("column")) and may(study, Right.MANAGE):
        items = items.filter(
            post__extra__contains={column: cell_digest(study.project_id, wanted.get("value", ""))}
        )
    plain = {
        "state": "state",
        "split": "post__split",
        "since": "post__written_at__date__gte",
        "until": "post__written_at__date__lte",
    }
    return items.filter(
        **{lookup: wanted[name] for name, lookup in plain.items() if name in wanted}
    )


def _containing(posts: QuerySet[Post], text: str) -> QuerySet[Post]:
    """Every word, in any order, letter case and accents. Quotation marks keep words together."""
    for phrase, word in _TERM.findall(unicodedata.normalize("NFC", text))[:MOST_WORDS]:
        term = phrase or word
        if term.lower() == term.upper():  # Chinese needs no pattern, which is slower.
            posts = posts.filter(text__contains=term)
        else:
            posts = posts.filter(text__regex=r"\s+".join(map(_pattern, term.split())))
    return posts


def _bare(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0].lower()


@cache
def _accented() -> dict[str, str]:
    letters: dict[str, str] = defaultdict(str)
    for letter in map(chr, range(0xC0, 0x180)):
        letters[_bare(letter)] += letter
    return letters


def _pattern(word: str) -> str:
    def spellings(letter: str) -> str:
        if letter in "'’":
            return "['’]"
        if letter.lower() == letter.upper():
            return re.escape(letter)
        bare = _bare(letter)
        return f"[{letter}{bare}{bare.upper()}{_accented().get(bare, '')}][\u0300-\u036f]?"

    return "".join(map(spellings, word))
