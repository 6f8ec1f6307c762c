"""Finding posts. Only final labels can be searched, so a search reveals no rater's answer."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Collate, Lower

from annotator.access import Right, may, visible_items
from annotator.models import Assignment, Item, Mark, Study, User
from annotator.models.encryption import keyed_digest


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
        items = _containing(items, text)
    if key := wanted.get("label"):
        marks = Mark.under(key).filter(annotation=OuterRef("final"))
        items = items.filter(Exists(marks))
    if rater := wanted.get("rater"):
        seats = study.assignments.filter(
            rater=rater, status="submitted", purpose=Assignment.Purpose.WORK
        )
        items = items.filter(pk__in=seats.values("item"))
    if author := wanted.get("author"):
        names = [author, keyed_digest(str(study.project_id), "author", author).hex()[:16]]
        items = items.filter(
            post__author__pseudonym__in=names if may(study, Right.MANAGE) else names[:1]
        )
    if (column := wanted.get("column")) and may(study, Right.MANAGE):
        items = items.extra(
            where=["annotator_post.extra ->> %s = %s"], params=[column, wanted.get("value", "")]
        )
        items = items.filter(post__extra__has_key=column)
    plain = {
        "state": "state",
        "split": "post__split",
        "since": "post__written_at__date__gte",
        "until": "post__written_at__date__lte",
    }
    return items.filter(
        **{lookup: wanted[name] for name, lookup in plain.items() if name in wanted}
    )


def _containing(items: QuerySet[Item], text: str) -> QuerySet[Item]:
    """Folding Unicode's letter case is several times slower than a search, and seldom needed."""
    cased = [character for character in text if character.lower() != character.upper()]
    if not cased:
        return items.filter(post__text__contains=text)
    if all(character.isascii() for character in cased):
        return items.alias(folded=Lower(Collate("post__text", "C"))).filter(
            folded__contains=text.lower()
        )
    return items.filter(post__text__icontains=text)
