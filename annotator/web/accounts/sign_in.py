"""Signing in. django-allauth has the views; this says which of them exist and what they may do."""

import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.signals import password_reset
from allauth.account.views import LoginView, PasswordResetView
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.signals import authenticator_added, authenticator_removed
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.signals import user_logged_in, user_logged_out, user_login_failed
from django.core.mail import mailers
from django.dispatch import receiver
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.access import has_second_factor
from annotator.actions.accounts.passwords import follow_password_reset
from annotator.actions.privacy.audit import record_for_account
from annotator.models import Membership, User
from annotator.models.privacy.encryption import decrypt, encrypt
from annotator.web.guards import Request, number_in, signed_in
from annotator.web.labelling.payloads import as_json

logger = logging.getLogger(__name__)

VERBS = {
    user_logged_in: "account.signed_in",
    user_logged_out: "account.signed_out",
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

    def get_reset_password_from_key_url(self, key: str) -> str:
        """Whoever asks for the mail must not choose where its link leads."""
        path = urlsplit(super().get_reset_password_from_key_url(key)).path
        return settings.SERVED_URL + path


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


class ResetPassword(PasswordResetView):
    """It says that mail was sent only if a server took it."""

    def dispatch(self, request: Request, *args: Any, **given: Any) -> HttpResponse:
        if not settings.MAILERS:
            return render(request, "accounts/no_mail.html")
        return super().dispatch(request, *args, **given)

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            response = super().form_valid(form)
            if not form.users and response.status_code == 302:
                with mailers.default:  # Or a broken server would betray who has an account.
                    pass
        except OSError as error:
            logger.error("A password link could not be mailed: %s", type(error).__name__)
            form.add_error(
                None,
                _(
                    "The mail could not be sent. Ask whoever runs Pathways here for a password link."
                ),
            )
            return self.form_invalid(form)
        return response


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
def _audit(signal: Any, user: User | None, **more: Any) -> None:
    if user:
        record_for_account(VERBS[signal], user, actor=user)


@receiver(user_login_failed)
def _audit_failure(credentials: dict[str, Any], **more: Any) -> None:
    for user in User.objects.filter(email=str(credentials.get("email", "")).lower()):
        record_for_account("account.sign_in_failed", user, actor=user)


@receiver(password_reset)
def _follow_reset(user: User, **more: Any) -> None:
    follow_password_reset(user, actor=user)
