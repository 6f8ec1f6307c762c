import hashlib

from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Invitation


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def live_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def invitation_for(token: str) -> Invitation | None:
    return live_invitations().filter(token_digest=token_digest(token)).first()
