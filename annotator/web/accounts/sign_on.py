"""Single sign-on: which account an identity at the provider may open.

An address counts only if the provider vouches for it. Entra ID lets people choose theirs, and sends no
`email_verified`. Such an identity is connected from inside the account, and then known by its subject.
"""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from allauth.socialaccount.signals import social_account_added
from django.contrib import messages
from django.dispatch import receiver
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from annotator.actions.accounts.passwords import follow_sign_on_connection
from annotator.models import User

# Entra ID's optional claim that the owner of the address's domain has been verified.
DOMAIN_OWNER_VERIFIED = "xms_edov"


def _id_token(login: SocialLogin) -> dict[str, Any]:
    return login.account.extra_data.get("id_token", {})


def _is_connecting(login: SocialLogin) -> bool:
    return login.state.get("process") == "connect"


class SignOnAdapter(DefaultSocialAccountAdapter):
    def populate_user(self, request: Any, sociallogin: SocialLogin, data: Any) -> Any:
        """It comes before the look-up, and sees the provider's claims."""
        claims = _id_token(sociallogin)
        if claims.get(DOMAIN_OWNER_VERIFIED) in (True, "true", "1") and claims.get("email"):
            sociallogin.email_addresses = [EmailAddress(email=claims["email"], verified=True)]
        if issuer := claims.get("iss"):  # A former provider's subject names someone else here.
            known = SocialAccount.objects.filter(extra_data__id_token__has_key="iss")
            known.exclude(extra_data__id_token__iss=issuer).delete()
        return super().populate_user(request, sociallogin, data)

    def authenticate_by_email(self, sociallogin: SocialLogin) -> tuple[User, str] | None:
        """An address that has passed to a newcomer does not open its last holder's account."""
        found = None if _is_connecting(sociallogin) else super().authenticate_by_email(sociallogin)
        return None if found and SocialAccount.objects.filter(user=found[0]).exists() else found

    def pre_social_login(self, request: Any, sociallogin: SocialLogin) -> None:
        if not _is_connecting(sociallogin):
            if not sociallogin.is_existing:
                raise ImmediateHttpResponse(render(request, "accounts/unconnected.html"))
        elif sociallogin.is_existing or SocialAccount.objects.filter(user=request.user.pk).exists():
            messages.error(request, _("That sign-in, or this account, is connected already."))
            raise ImmediateHttpResponse(redirect("account"))

    def get_connect_redirect_url(self, request: Any, socialaccount: SocialAccount) -> str:
        return reverse("account")


@receiver(social_account_added)
def _follow_connection(sociallogin: SocialLogin, **more: Any) -> None:
    follow_sign_on_connection(sociallogin.user)
