"""Signing in. django-allauth has the views; this says which of them exist and what they may do."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.signals import password_reset
from allauth.account.views import LoginView
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.signals import authenticator_added, authenticator_removed
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.signals import user_logged_in, user_logged_out, user_login_failed
from django.dispatch import receiver
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotator.access import has_second_factor
from annotator.actions.privacy.audit import record_for_account
from annotator.models import Membership, User
from annotator.models.privacy.encryption import decrypt, encrypt
from annotator.web.guards import Request, number_in, signed_in
from annotator.web.labelling.payloads import as_json

VERBS = {
    user_logged_in: "account.signed_in",
    user_logged_out: "account.signed_out",
    password_reset: "password.reset",
    authenticator_added: "second_factor.added",
    authenticator_removed: "second_factor.removed",
}


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: Any) -> bool:
        return False  # Accounts come from invitations, single sign-on or not.

    def is_reauthentication_required(self, **about: Any) -> bool:
        """Someone who only uses single sign-on has no password to confirm with."""
        user = self.request.user
        return user.has_usable_password() or has_second_factor(user)

    def add_message(self, *args: Any, **options: Any) -> None:
        """Its "signed in as" notes would only be in the way."""

    def send_mail(self, *args: Any, **options: Any) -> None:
        if settings.MAILERS:
            super().send_mail(*args, **options)


class SecondFactorAdapter(DefaultMFAAdapter):
    def encrypt(self, text: str) -> str:
        return encrypt(text).hex()

    def decrypt(self, encrypted_text: str) -> str:
        return decrypt(bytes.fromhex(encrypted_text))


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.fields[
            "password"
        ].help_text = ""  # A link to a reset by mail, which may not be set up.
        return form

    def get_context_data(self, **given: Any) -> dict[str, Any]:
        cast = (
            Membership.objects.filter(is_active=True)
            .select_related("user")
            .order_by("user")
            .distinct("user")
        )
        return super().get_context_data(**given) | {
            "cast": cast if settings.IS_DEMO else [],
            "has_mail": bool(settings.MAILERS),
            "has_sign_on": bool(settings.SOCIALACCOUNT_PROVIDERS),
        }


@require_POST
def demo_sign_in(request: Request) -> HttpResponse:
    """The demo has a home of its own, with fictional people and no passwords."""
    if not settings.IS_DEMO:
        raise Http404
    login(request, get_object_or_404(User, pk=number_in(request.POST, "user"), is_active=True))
    return redirect("home")


@signed_in
def still_here(request: Request) -> HttpResponse:
    """Typing on one page for a long time is not being idle."""
    return as_json({})


@receiver(list(VERBS))
def _audit(signal: Any, user: User | None, **_: Any) -> None:
    if user:
        record_for_account(VERBS[signal], user, actor=user)


@receiver(user_login_failed)
def _audit_failure(credentials: dict[str, Any], **_: Any) -> None:
    for user in User.objects.filter(email=str(credentials.get("email", "")).lower()):
        record_for_account("account.sign_in_failed", user, actor=user)
