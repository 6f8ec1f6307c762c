from datetime import timedelta
from typing import TypedDict

from django.db.models import Max, QuerySet
from django.utils import timezone

from annotator.models import Erasure, Event, Import, Post, Project
from annotator.models.privacy.encryption import pseudonym_of
from annotator.queries.privacy.audit import HANDED_OUT, names_of


class Download(TypedDict):
    who: str  # Empty for a command.
    what: str  # "dataset:ID", "trainedmodel:ID" or "item:ID".
    name: str  # The dataset's name, or the model's or post's number.
    format: str
    date: str


def expired_posts(project: Project) -> QuerySet[Post]:
    """Posts are numbered as they are stored, so the last old import marks the end of them."""
    cutoff = timezone.now() - timedelta(days=project.retention_days)
    old = Import.objects.filter(study__project=project, created_at__lt=cutoff)
    last = old.aggregate(last=Max("last_post_id"))["last"] if project.retention_days else None
    return project.posts.filter(pk__lte=last) if last else project.posts.none()


def receipts_for(receipts: QuerySet[Erasure], author: str) -> QuerySet[Erasure]:
    """By the author's name as it was imported, or by their pseudonym."""
    projects = set(receipts.values_list("project_id", flat=True))
    return receipts.filter(pseudonym__in=[author, *(pseudonym_of(pk, author) for pk in projects)])


def downloads_in(events: QuerySet[Event]) -> list[Download]:
    handed = events.filter(verb__in=HANDED_OUT).select_related("actor").order_by("pk")
    names = names_of(event.target for event in handed)
    return [
        Download(
            who=event.actor.name if event.actor else "",
            what=event.target,
            name=names.get(event.target, str(event.item_id or "")),
            format=event.details.get("format", ""),
            date=event.created_at.isoformat(),
        )
        for event in handed
    ]
