from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, access_post, visible_erasures
from annotator.actions.privacy.erasing import author_named, erase_author, erase_post, erase_project
from annotator.domain.errors import Refusal, gettext_noop
from annotator.models import Erasure, Study
from annotator.queries.privacy.erasure import receipts_for
from annotator.web.guards import Request, attempt, number_in, page_of, posted, signed_in, study_view


class AuthorForm(forms.Form):
    author = forms.CharField(
        label=_("Author"),
        max_length=500,
        help_text=_("As in the imported file, or their pseudonym."),
    )


class ProjectForm(forms.Form):
    name = forms.CharField(label=_("Type the project’s name to confirm"), max_length=100)


@study_view(Right.ERASE, "GET", "POST")
def erase(request: Request, study: Study) -> HttpResponse:
    project, actor = study.project, request.user
    if posted(request, "post"):
        post = access_post(study, number_in(request.POST, "post"))
        return redirect("receipt", erase_post(post, actor=actor).pk)

    def one_author(author: str) -> HttpResponse:
        return redirect("receipt", erase_author(author_named(project, author), actor=actor).pk)

    def everything(name: str) -> HttpResponse:
        if name != project.name:
            raise Refusal(gettext_noop("That is not this project’s name."))
        return redirect("receipt", erase_project(project, actor=actor).pk)

    author, whole = AuthorForm(posted(request, "author")), ProjectForm(posted(request, "name"))
    own = Erasure.objects.filter(project_id=project.pk).order_by("-created_at")
    context = {"author": author, "whole": whole, "page": page_of(request, own)}
    return (
        attempt(author, one_author)
        or attempt(whole, everything)
        or render(request, "privacy/erase.html", context)
    )


@signed_in
def receipts(request: Request) -> HttpResponse:
    """All that this person may see, also of projects that are gone."""
    form, found = (
        AuthorForm(posted(request)),
        visible_erasures(request.user).order_by("-created_at"),
    )
    if form.is_valid():
        found = receipts_for(found, form.cleaned_data["author"])
    return render(request, "privacy/receipts.html", {"form": form, "page": page_of(request, found)})


@signed_in
def receipt(request: Request, erasure_id: UUID) -> HttpResponse:
    found = get_object_or_404(visible_erasures(request.user), pk=erasure_id)
    return render(request, "privacy/receipt.html", {"receipt": found})
