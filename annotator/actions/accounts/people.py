"""What the installation's owner does to accounts, across projects."""

from collections.abc import Mapping

from allauth.mfa.models import Authenticator
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext_noop

from annotator.access import require_owner
from annotator.actions.accounts.team import NEEDS_ADMIN, take_back_lost_rights
from annotator.actions.privacy.audit import record, record_for_account
from annotator.domain.errors import Refusal
from annotator.models import Project, Role, User
from annotator.queries.accounts import possible_successors, projects_led_only_by


@transaction.atomic
def deactivate_account(user: User, successors: Mapping[Project, User], *, actor: User) -> None:
    """Logins, tokens and links end at once, and for good. Submitted work stays.

    Each project that would be left without an admin gets the successor named for it.
    """
    require_owner(actor)
    if user == actor:
        raise Refusal(gettext_noop("You cannot deactivate your own account."))
    projects = Project.objects.filter(pk__in=user.memberships.values("project")).order_by("pk")
    list(projects.select_for_update(no_key=True))  # As for any change to a team.
    for project in projects_led_only_by(user):
        successor = successors.get(project)
        if not successor or successor not in possible_successors(project, user, actor):
            raise Refusal(NEEDS_ADMIN)
        admin = {"role": Role.ADMIN, "is_active": True}
        membership, _ = project.memberships.update_or_create(user=successor, defaults=admin)
        record(
            "member.changed",
            membership,
            actor=actor,
            project_id=project.pk,
            role=Role.ADMIN,
            active=True,
        )
    if not User.objects.filter(pk=user.pk, is_active=True).update(is_active=False):
        return
    _end_logins(user)
    user.tokens.all().delete()
    for membership in user.memberships.select_related("project", "user"):
        take_back_lost_rights(membership, actor=actor)
    record_for_account("account.deactivated", user, actor=actor)


@transaction.atomic
def restore_account(user: User, *, actor: User) -> None:
    require_owner(actor)
    if User.objects.filter(pk=user.pk, is_active=False).update(is_active=True):
        record_for_account("account.restored", user, actor=actor)


@transaction.atomic
def remove_second_factor(user: User, *, actor: User | None) -> None:
    """For someone who has lost their recovery codes and their phone, which may be signed in."""
    require_owner(actor)
    if Authenticator.objects.filter(user=user).delete()[0]:
        _end_logins(user)
        record_for_account("second_factor.removed", user, actor=actor)


def _end_logins(user: User) -> None:
    User.objects.filter(pk=user.pk).update(deactivations=F("deactivations") + 1)
    user.refresh_from_db()
