import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotator.actions.privacy.audit import record_for_account
from annotator.models import Token, User
from annotator.queries.accounts import token_digest


@transaction.atomic
def create_token(user: User, *, name: str, scope: str, days: int) -> str:
    """Return the secret. Only its digest is kept."""
    secret = f"pw_{secrets.token_urlsafe(32)}"
    expires_at = timezone.now() + timedelta(days=days)
    token = user.tokens.create(
        name=name, scope=scope, digest=token_digest(secret), expires_at=expires_at
    )
    record_for_account("token.created", user, actor=user, token=token.pk, scope=scope)
    return secret


@transaction.atomic
def revoke_token(token: Token) -> None:
    record_for_account("token.revoked", token.user, actor=token.user, token=token.pk)
    token.delete()
