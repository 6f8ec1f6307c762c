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
    invitations = (
        live_invitations().filter(project=project).select_related("created_by").order_by("pk")
    )
    form = InviteForm(posted(request))
    if posted(request, "revoke"):
        for invitation in invitations.filter(pk=number_in(request.POST, "revoke")):
            revoke_invitation(invitation, actor=request.user)
        return redirect("team", study.pk)
    if posted(request, "member"):
        return _change_member(request, study)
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


def _change_member(request: Request, study: Study) -> HttpResponse:
    """Each button changes the one thing that it names."""
    sent = request.POST
    membership = get_object_or_404(study.project.memberships, pk=number_in(sent, "member"))
    is_active = {"restored": True, "removed": False}.get(sent.get("state", ""))
    role = sent.get("role") if is_active is None and sent.get("role") in Role.values else None
    change_membership(
        membership, role=role, is_active=is_active, based_on=sent.get("version"), actor=request.user
    )
    messages.success(request, _("Saved."))
    return redirect("home") if membership.user == request.user else redirect("team", study.pk)
