"""Accounts, invitations and roles."""

import secrets
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, members_with, require
from annotator.actions.labelling.releasing import release_seats
from annotator.actions.operations.jobs import cancel_forbidden_jobs
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Conflict, Refusal
from annotator.models import Invitation, Membership, Project, Role, User
from annotator.queries.accounts import token_digest

INVITATION_LIFE = timedelta(days=7)
NEEDS_ADMIN = gettext_noop("A project needs an admin. Make someone else an admin first.")


def _take_turn(project_id: UUID, actor: User | None) -> None:
    """Two admins cannot remove each other, and nobody makes a link while being removed."""
    Project.objects.select_for_update(no_key=True).get(pk=project_id)
    require(actor, project_id, Right.MANAGE)


def _new_invitation(
    project: Project | None, role: str, actor: User | None
) -> tuple[Invitation, str]:
    token = secrets.token_urlsafe(24)
    invitation = Invitation.objects.create(
        project=project,
        role=role,
        created_by=actor,
        token_digest=token_digest(token),
        expires_at=timezone.now() + INVITATION_LIFE,
    )
    return invitation, token


@transaction.atomic
def invite_owner() -> str | None:
    """Return the token that creates the first account, or None if that exists."""
    if User.objects.filter(is_owner=True).exists():
        return None
    return _new_invitation(None, Role.ADMIN, None)[1]


@transaction.atomic
def invite(project: Project, role: str, *, actor: User | None) -> str:
    """Return the link's token. Only its digest is kept."""
    _take_turn(project.pk, actor)
    invitation, token = _new_invitation(project, role, actor)
    record("invitation.created", invitation, actor=actor, project_id=project.pk, role=role)
    return token


@transaction.atomic
def revoke_invitation(invitation: Invitation, *, actor: User) -> None:
    assert invitation.project_id
    require(actor, invitation.project_id, Right.MANAGE)
    record("invitation.revoked", invitation, actor=actor, project_id=invitation.project_id)
    invitation.delete()


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> None:
    """Use the link up, for an account that may still be unsaved."""
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise Refusal(gettext_noop("This link has just been used. Ask your admin for a new one."))
    if invitation.project is None:  # Each web server that started has printed such a link.
        Invitation.objects.filter(project=None).delete()
    user.is_owner |= invitation.project is None
    user.save()
    for project in [invitation.project] if invitation.project else Project.objects.all():
        _check_may_join(project, user, invitation)
        membership, _ = project.memberships.update_or_create(
            user=user, defaults={"role": invitation.role, "is_active": True}
        )
        record("member.joined", membership, actor=user, project_id=project.pk, role=invitation.role)


def _check_may_join(project: Project, user: User, invitation: Invitation) -> None:
    known = project.memberships.filter(user=user)
    if known.filter(is_active=True).exists():
        raise Refusal(
            gettext_noop("You are in this project already. The link is for someone else.")
        )
    if known.filter(removed_at__gt=invitation.expires_at - INVITATION_LIFE).exists():
        raise Refusal(
            gettext_noop("This link is from before you left the project. Ask for a new one.")
        )


@transaction.atomic
def change_membership(
    membership: Membership,
    *,
    role: str | None = None,
    is_active: bool | None = None,
    based_on: str | None = None,
    actor: User,
) -> None:
    """Someone who is removed loses access at once; their submitted work stays.

    `based_on` is the `version` that the admin saw. A removal holds whatever they saw.
    """
    _take_turn(membership.project_id, actor)
    membership.refresh_from_db()
    wanted = (role or membership.role, membership.is_active if is_active is None else is_active)
    if wanted == (membership.role, membership.is_active):
        return
    if based_on not in (None, membership.version) and is_active is not False:
        raise Conflict(
            gettext_noop("Not saved: %(name)s’s place in the team has changed. Look again."),
            name=membership.user.name,
        )
    if is_active is False and membership.is_active:
        membership.removed_at = timezone.now()
    membership.role, membership.is_active = wanted
    membership.save(update_fields=["role", "is_active", "removed_at"])
    if not members_with(membership.project_id, Right.MANAGE).exists():
        raise Refusal(NEEDS_ADMIN)
    take_back_lost_rights(membership, actor=actor)
    record(
        "member.changed",
        membership,
        actor=actor,
        project_id=membership.project_id,
        role=membership.role,
        active=membership.is_active,
    )


def take_back_lost_rights(membership: Membership, *, actor: User) -> None:
    """Nothing that someone made or started outlasts the right with which they did it."""
    project, user = membership.project, membership.user
    if not members_with(project.pk, Right.MANAGE).filter(user=user).exists():
        user.invitations.filter(project=project).delete()
    cancel_forbidden_jobs(project, user, actor=actor)
    if not (membership.is_active and user.is_active):
        release_seats(project, user)
    if not user.memberships.filter(is_active=True).exists():
        user.tokens.all().delete()
