"""Whoever knew the old password must keep nothing that they made with it."""

from allauth.socialaccount.models import SocialAccount
from django.db import transaction

from annotator.actions.privacy.audit import record_for_account
from annotator.models import User


@transaction.atomic
def follow_password_change(user: User) -> None:
    """Other logins end by themselves, since each is tied to the password."""
    _end_tokens_and_links(user)
    record_for_account("password.changed", user, actor=user)


@transaction.atomic
def follow_password_reset(user: User, *, actor: User | None) -> None:
    _end_tokens_and_links(user)
    disconnect_sign_on(user, actor=actor)
    record_for_account("password.reset", user, actor=actor)


@transaction.atomic
def follow_sign_on_connection(user: User) -> None:
    if not user.has_usable_password():  # A verified address has just replaced it.
        _end_tokens_and_links(user)
    record_for_account("sign_on.connected", user, actor=user)


@transaction.atomic
def disconnect_sign_on(user: User, *, actor: User | None) -> None:
    if SocialAccount.objects.filter(user=user).delete()[0]:
        record_for_account("sign_on.disconnected", user, actor=actor)


def _end_tokens_and_links(user: User) -> None:
    user.tokens.all().delete()
    user.invitations.all().delete()
