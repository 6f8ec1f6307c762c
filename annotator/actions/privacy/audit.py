from typing import Any
from uuid import UUID

from django.db.models import Model

from annotator.models import Event, User


def record(
    verb: str,
    target: Model,
    *,
    actor: User | None,
    project_id: UUID | None,
    item_id: int | None = None,
    **details: object,
) -> None:
    """Add to the audit trail, in the caller's transaction. Details never hold free text."""
    Event.objects.create(
        verb=verb,
        target=f"{target._meta.model_name}:{target.pk}",
        actor=actor,
        project_id=project_id,
        item_id=item_id,
        details=details,
    )


def record_for_account(verb: str, user: User, *, actor: User | None, **details: Any) -> None:
    """An account belongs to no project, so each of its projects' trails gets the event."""
    projects: list[UUID | None] = list(user.memberships.values_list("project", flat=True))
    for project_id in projects or [None]:
        record(verb, user, actor=actor, project_id=project_id, **details)
