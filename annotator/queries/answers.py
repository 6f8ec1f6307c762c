"""The answers given on an item. Callers check who may see them."""

import hashlib
from collections.abc import Iterable, Sequence

from django.db.models import F, Max, QuerySet

from annotator.domain.choices import Choice
from annotator.models import Annotation, Assignment, Item, Mark, User


def _latest_revisions() -> QuerySet[Annotation]:
    return Annotation.objects.filter(
        revision=F("assignment__revision"), assignment__purpose=Assignment.Purpose.WORK
    ).order_by("assignment__number")


def latest_answers(item: Item) -> list[Annotation]:
    """Return each rater's latest revision in the present round, in seat order."""
    answers = _latest_revisions().filter(item=item, assignment__round=item.round)
    return with_choices(answers)


def latest_answers_by_item(item_ids: Sequence[int]) -> dict[int, list[Annotation]]:
    answers = _latest_revisions().filter(item__in=item_ids, assignment__round=F("item__round"))
    found: dict[int, list[Annotation]] = {item_id: [] for item_id in item_ids}
    for answer in with_choices(answers):
        found[answer.item_id].append(answer)
    return found


def with_choices(annotations: Iterable[Annotation]) -> list[Annotation]:
    """Load the marks of many annotations in one query."""
    by_id = {annotation.pk: annotation for annotation in annotations}
    for annotation in by_id.values():
        annotation.choices = set()
    marks = Mark.objects.filter(annotation__in=list(by_id)).values_list("annotation", "unit", "key")
    for annotation_id, unit, key in marks:
        by_id[annotation_id].choices.add(Choice(unit, key))
    return list(by_id.values())


def has_rated(user: User, item: Item) -> bool:
    seats = item.assignments.filter(rater=user, purpose=Assignment.Purpose.WORK)
    return seats.filter(revision__gt=0).exists()


def item_version(item: Item) -> str:
    """A checksum of what a senior is shown, which exposes a decision made on stale answers."""
    work = item.annotations.exclude(assignment__purpose__in=set(Assignment.Purpose) - {"work"})
    newest = work.aggregate(id=Max("pk"))["id"]
    return hashlib.sha256(f"{newest} {item.state} {item.spans}".encode()).hexdigest()[:16]
