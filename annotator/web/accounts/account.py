"""Joining by link, and one's own settings."""

from typing import Any

from allauth.socialaccount.models import SocialAccount
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, password_validation, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from annotator.access import has_second_factor
from annotator.actions.accounts.passwords import disconnect_sign_on, follow_password_change
from annotator.actions.accounts.team import accept_invitation
from annotator.actions.accounts.tokens import create_token, revoke_token
from annotator.models import Token, User
from annotator.queries.accounts import invitation_for
from annotator.web.guards import Request, attempt, number_in, posted, signed_in


class JoinForm(forms.ModelForm):
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        help_text=_("At least 10 characters."),
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    class Meta:
        model = User
        fields = ["name", "email", "language"]

    def clean_email(self) -> str:
        return self.cleaned_data["email"].lower()

    def clean_password(self) -> str:
        password_validation.validate_password(self.cleaned_data["password"])
        return self.cleaned_data["password"]


def join(request: Request, token: str) -> HttpResponse:
    invitation = invitation_for(token)
    if not invitation:
        advice = _("This link has been used or has expired. Ask your admin for a new one.")
        return render(request, "error.html", {"advice": advice}, status=404)
    is_new = not request.user.is_authenticated
    form = (
        JoinForm(posted(request), initial={"language": get_language()})
        if is_new
        else forms.Form(posted(request))
    )

    def accept(password: str = "", **_: Any) -> HttpResponse:
        user = form.instance if isinstance(form, JoinForm) else request.user
        if is_new:
            user.set_password(password)
        accept_invitation(invitation, user)
        login(request, user)
        study = invitation.project and invitation.project.studies.order_by("created_at").first()
        return redirect("start", study.pk) if study else redirect("home")

    return attempt(form, accept) or render(
        request, "accounts/join.html", {"form": form, "invitation": invitation}
    )


class ProfileForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["name", "language", "theme"]


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=100)
    scope = forms.ChoiceField(label=_("Rights"), choices=Token.Scope.choices)
    days = forms.IntegerField(
        label=_("Days until it expires"), min_value=1, max_value=365, initial=90
    )


@signed_in
def account(request: Request) -> HttpResponse:
    user, secret = request.user, ""
    if posted(request, "revoke"):
        for revoked in user.tokens.filter(pk=number_in(request.POST, "revoke")):
            revoke_token(revoked)
        return redirect("account")
    if posted(request, "disconnect") and user.has_usable_password():
        disconnect_sign_on(user, actor=user)
        return redirect("account")
    profile = ProfileForm(posted(request, "profile"), instance=User.objects.get(pk=user.pk))
    password = PasswordChangeForm(user, posted(request, "password"))
    password.fields["old_password"].widget.attrs.pop("autofocus")
    password.fields["new_password1"].help_text = _("At least 10 characters.")
    token = TokenForm(posted(request, "token"), prefix="token")

    def save_profile(**fields: str) -> HttpResponse:
        User.objects.filter(pk=user.pk).update(**fields)
        messages.success(request, _("Saved."))
        return redirect("account")

    @transaction.atomic
    def change_password(**fields: str) -> HttpResponse:
        password.save(commit=False).save(update_fields=["password"])
        follow_password_change(user)
        update_session_auth_hash(request, user)
        messages.success(request, _("Saved."))
        return redirect("account")

    if done := attempt(profile, save_profile) or attempt(password, change_password):
        return done
    if token.is_valid():
        secret, token = create_token(user, **token.cleaned_data), TokenForm(prefix="token")
    context = {
        "profile": profile,
        "password": password,
        "token": token,
        "secret": secret,
        "tokens": user.tokens.order_by("pk"),
        "has_second_factor": has_second_factor(user),
        "has_sign_on": bool(settings.SOCIALACCOUNT_PROVIDERS),
        "is_connected": SocialAccount.objects.filter(user=user).exists(),
    }
    return render(request, "accounts/account.html", context)
