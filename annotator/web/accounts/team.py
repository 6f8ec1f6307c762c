from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions.accounts.team import change_membership, invite, revoke_invitation
from annotator.models import Role, Study
from annotator.queries.accounts import live_invitations
from annotator.web.guards import Request, number_in, posted, public_link, study_view


class InviteForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)


@study_view(Right.MANAGE, "GET", "POST")
def team(request: Request, study: Study) -> HttpResponse:
    project, link = study.project, ""
    invitations = live_invitations().filter(project=project).order_by("pk")
    form = InviteForm(posted(request))
    if posted(request, "revoke"):
        revoke_invitation(
            get_object_or_404(invitations, pk=number_in(request.POST, "revoke")), actor=request.user
        )
        return redirect("team", study.pk)
    if posted(request, "member") and form.is_valid():
        membership = get_object_or_404(project.memberships, pk=number_in(request.POST, "member"))
        is_active = membership.is_active != ("toggle" in request.POST)
        change_membership(
            membership, role=form.cleaned_data["role"], is_active=is_active, actor=request.user
        )
        messages.success(request, _("Saved."))
        return redirect("home") if membership.user == request.user else redirect("team", study.pk)
    if form.is_valid():
        path = reverse(
            "join", args=[invite(project, form.cleaned_data["role"], actor=request.user)]
        )
        link = public_link(request, path)
    members = project.memberships.select_related("user").order_by("-is_active", "user__name")
    context = {
        "form": form,
        "link": link,
        "members": members,
        "invitations": invitations,
        "roles": Role.choices,
    }
    return render(request, "accounts/team.html", context | {"is_local": not settings.PUBLIC_URL})
