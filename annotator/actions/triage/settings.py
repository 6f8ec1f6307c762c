"""A project's settings for triage, raters' exposure, sign-in and retention."""

import secrets
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, has_second_factor, require
from annotator.actions.privacy.audit import record
from annotator.actions.triage.scoring import choose_sensitivity
from annotator.domain.errors import Refusal
from annotator.domain.hosts import check_address
from annotator.models import Flag, Project, User
from annotator.models.privacy.encryption import encrypt
from annotator.queries.privacy.erasure import expired_posts

LIMITS = {
    "deadline_minutes": (1, 10_080),
    "daily_cap": (1, 100_000),
    "break_minutes": (5, 600),
    "retention_days": (0, 36_500),
}
FREE_TEXT = {"protocol", "webhook_url"}


@transaction.atomic
def configure_project(
    project: Project,
    *,
    sensitivity: str = "",
    erases_expired: bool = False,
    actor: User | None,
    **settings: Any,
) -> str:
    """Return the webhook's new secret, if its address is new. It is not shown again."""
    require(actor, project.pk, Right.MANAGE)
    project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
    changed = {name: value for name, value in settings.items() if getattr(project, name) != value}
    if changed.get("requires_second_factor") and actor and not has_second_factor(actor):
        raise Refusal(gettext_noop("Set up your own second factor first, under Account."))
    for name, value in changed.items():
        setattr(project, name, value)
    is_shortened = "retention_days" in changed and not erases_expired
    if is_shortened and (count := expired_posts(project).count()):
        raise Refusal(
            gettext_noop(
                "%(count)s posts are older than that, and would be erased now. Confirm it."
            ),
            count=count,
        )
    secret = ""
    if changed.get("webhook_url"):
        check_address(project.webhook_url)
        secret = secrets.token_urlsafe(32)
        project.webhook_secret = encrypt(secret)
    project.save()
    if changed.get("is_live"):  # Deadlines start now, not when the data was still historical.
        project.flags.filter(state=Flag.State.OPEN).update(
            raised_at=timezone.now(), is_overdue=False
        )
    if "webhook_url" in changed:
        project.deliveries.filter(user=None).update(failures=0, cause="")
    if changed.keys() & {"is_live", "webhook_url"}:
        project.deliveries.update(due_at=timezone.now())
    if sensitivity:
        choose_sensitivity(project, sensitivity, actor=actor)
    if changed:
        details: dict[str, Any] = changed | dict.fromkeys(FREE_TEXT & changed.keys(), "changed")
        record("project.configured", project, actor=actor, project_id=project.pk, **details)
    return secret
