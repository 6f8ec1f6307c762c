"""Finding posts. Only final labels can be searched, so a search reveals no rater's answer."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Collate, Lower

from annotator.access import Right, may, visible_items
from annotator.models import Assignment, Item, Mark, Post, Study, User
from annotator.models.privacy.encryption import cell_digest, pseudonym_of


def matching_items(user: User, study: Study, filters: dict[str, Any]) -> QuerySet[Item]:
    items, wanted = (
        visible_items(user, study),
        {name: value for name, value in filters.items() if value},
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
    """Folding Unicode's letter case is several times slower than a search, and seldom needed."""
    cased = [character for character in text if character.lower() != character.upper()]
    if not cased:
        return posts.filter(text__contains=text)
    if all(character.isascii() for character in cased):
        return posts.alias(folded=Lower(Collate("text", "C"))).filter(folded__contains=text.lower())
    return posts.filter(text__icontains=text)
