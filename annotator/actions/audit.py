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
