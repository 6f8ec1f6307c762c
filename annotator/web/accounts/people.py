"""Every account of the installation, for its owner."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from annotator.access import require_owner
from annotator.actions.accounts.people import (
    deactivate_account,
    remove_second_factor,
    restore_account,
)
from annotator.actions.privacy.audit import record_for_account
from annotator.models import User
from annotator.queries.accounts import possible_successors, projects_led_only_by, real_accounts
from annotator.web.guards import Request, attempt, number_in, posted, public_link, signed_in


@signed_in
def people(request: Request) -> HttpResponse:
    require_owner(request.user)
    link = ""
    if request.method == "POST":
        user = get_object_or_404(real_accounts(), pk=number_in(request.POST, "user"))
        if "deactivate" in request.POST:
            return _deactivate(request, user)
        if "reset" in request.POST:
            link = _password_link(request, user)
        elif "second_factor" in request.POST:
            remove_second_factor(user, actor=request.user)
        elif "restore" in request.POST:
            restore_account(user, actor=request.user)
        if not link:
            return redirect("people")
    listed = real_accounts().order_by("-is_active", "name").prefetch_related("authenticator_set")
    return render(request, "accounts/people.html", {"accounts": listed, "link": link})


def _password_link(request: Request, user: User) -> str:
    parts = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    record_for_account("password.reset_offered", user, actor=request.user)
    return public_link(request, reverse("account_reset_password_from_key", kwargs=parts))


def _deactivate(request: Request, user: User) -> HttpResponse:
    """The owner is first asked who takes over each project that has no other admin."""
    projects = {str(project.pk): project for project in projects_led_only_by(user)}
    form = forms.Form(posted(request, "successors" if projects else ""))
    for name, project in projects.items():
        form.fields[name] = forms.ModelChoiceField(
            possible_successors(project, user, request.user),
            empty_label="",
            label=_("New admin of “%(project)s”") % {"project": project},
        )

    def deactivate(**chosen: User) -> HttpResponse:
        successors = {projects[name]: successor for name, successor in chosen.items()}
        deactivate_account(user, successors, actor=request.user)
        return redirect("people")

    return attempt(form, deactivate) or render(
        request, "accounts/successors.html", {"form": form, "leaving": user}
    )
