from typing import Any

from django.core.cache import caches
from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.throttling import UserRateThrottle

from annotator.models import Token, User
from annotator.queries.accounts import token_digest


class BearerToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        live = Token.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)
        if token := live.filter(digest=token_digest(key)).select_related("user").first():
            return token.user, token
        raise AuthenticationFailed("The token is unknown, expired or revoked.")


class WithinScope(BasePermission):
    message = "This token can only read."

    def has_permission(self, request: Any, view: Any) -> bool:
        only_reads = request.method in SAFE_METHODS or getattr(view, "only_reads", False)
        return bool(request.auth) and (only_reads or request.auth.scope == Token.Scope.WRITE)


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Throttle(UserRateThrottle):
    cache = caches["local"]
