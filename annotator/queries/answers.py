"""The answers given on an item. Callers check who may see them."""

import hashlib

from django.db.models import F, Max

from annotator.models import Annotation, Assignment, Item, User


def latest_answers(item: Item) -> list[Annotation]:
    """Return each rater's latest revision in the present round, in seat order."""
    return list(
        Annotation.objects.filter(
            item=item,
            revision=F("assignment__revision"),
            assignment__round=item.round,
            assignment__purpose=Assignment.Purpose.WORK,
        ).order_by("assignment__number")
    )


def has_rated(user: User, item: Item) -> bool:
    seats = item.assignments.filter(rater=user, purpose=Assignment.Purpose.WORK)
    return seats.filter(revision__gt=0).exists()


def item_version(item: Item) -> str:
    """A checksum of what a senior is shown, which exposes a decision made on stale answers."""
    work = item.annotations.exclude(assignment__purpose__in=set(Assignment.Purpose) - {"work"})
    newest = work.aggregate(id=Max("pk"))["id"]
    return hashlib.sha256(f"{newest} {item.state} {item.spans}".encode()).hexdigest()[:16]
