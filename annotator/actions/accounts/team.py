"""Accounts, invitations and roles."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, members_with, require
from annotator.actions.labelling.queue import release_seats
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.models import Invitation, Membership, Project, Role, User
from annotator.queries.accounts import token_digest

INVITATION_LIFE = timedelta(days=7)


def _new_invitation(project: Project | None, role: str) -> tuple[Invitation, str]:
    token = secrets.token_urlsafe(24)
    invitation = Invitation.objects.create(
        project=project,
        role=role,
        token_digest=token_digest(token),
        expires_at=timezone.now() + INVITATION_LIFE,
    )
    return invitation, token


@transaction.atomic
def invite_owner() -> str | None:
    """Return the token that creates the first account, or None if that exists."""
    if User.objects.filter(is_owner=True).exists():
        return None
    return _new_invitation(None, Role.ADMIN)[1]


@transaction.atomic
def invite(project: Project, role: str, *, actor: User | None) -> str:
    """Return the link's token. Only its digest is kept."""
    require(actor, project.pk, Right.MANAGE)
    invitation, token = _new_invitation(project, role)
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
        if project.memberships.filter(user=user, is_active=True).exists():
            raise Refusal(
                gettext_noop("You are in this project already. The link is for someone else.")
            )
        membership, _ = project.memberships.update_or_create(
            user=user, defaults={"role": invitation.role, "is_active": True}
        )
        record("member.joined", membership, actor=user, project_id=project.pk, role=invitation.role)


@transaction.atomic
def change_membership(membership: Membership, *, role: str, is_active: bool, actor: User) -> None:
    """Someone who is removed loses access at once; their submitted work stays."""
    project = Project.objects.select_for_update(no_key=True).get(pk=membership.project_id)
    require(actor, project.pk, Right.MANAGE)
    membership.role, membership.is_active = role, is_active
    membership.save(update_fields=["role", "is_active"])
    if not members_with(project.pk, Right.MANAGE).exists():
        raise Refusal(gettext_noop("A project needs an admin. Make someone else an admin first."))
    if not is_active:
        release_seats(project, membership.user)
    record(
        "member.changed",
        membership,
        actor=actor,
        project_id=project.pk,
        role=role,
        active=is_active,
    )
