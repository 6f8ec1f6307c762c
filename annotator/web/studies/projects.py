"""The way in: where each person lands, their projects, and new ones."""

from functools import partial
from typing import Any

from django import forms
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, may, may_create_projects, studies_of
from annotator.actions.studies.projects import create_project, open_study
from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.studies.schemes import (
    DEFAULT_SCHEME,
    FROM_LABELS,
    MAX_FILE_BYTES,
    SchemeTree,
    builtin_names,
    builtin_scheme,
    read_scheme,
)
from annotator.models import Flag, Project, Role, Study, User
from annotator.pipelines.posts.importing.files import scheme_of_upload
from annotator.queries.labelling.reviews import disputed_items
from annotator.queries.triage.flags import flags_in
from annotator.web.forms import LiveField
from annotator.web.guards import Request, attempt, posted, signed_in, study_view
from annotator.web.posts.imports import begin_import
from annotator.web.tags import local

OWN_SCHEME = "file"


@signed_in
def home(request: Request) -> HttpResponse:
    studies = list(studies_of(request.user)[:2])
    if not studies and may_create_projects(request.user):
        return redirect("new_project")
    return redirect("start", studies[0].pk) if len(studies) == 1 else redirect("projects")


@study_view(Right.READ)
def start(request: Request, study: Study) -> HttpResponse:
    """Go to this person's next piece of work."""
    if (
        study.project.is_live
        and may(study, Right.TRIAGE)
        and flags_in(study.project, Flag.State.OPEN).exists()
    ):
        return redirect("triage", study.pk)
    if study.role == Role.SENIOR and disputed_items(request.user, study).exists():
        return redirect("review_queue", study.pk)
    return redirect("workbench" if study.role == Role.JUNIOR else "dashboard", study.pk)


@signed_in
def projects(request: Request) -> HttpResponse:
    studies = studies_of(request.user).order_by("project__name", "created_at")
    return render(
        request,
        "studies/projects.html",
        {"studies": studies, "may_create": may_create_projects(request.user)},
    )


def builtin_choices() -> list[tuple[str, str]]:
    return [(name, local(builtin_scheme(name).title)) for name in builtin_names()]


def _scheme_choices() -> list[tuple[str, Any]]:
    return [
        *builtin_choices(),
        (FROM_LABELS, _("The labels that my file of posts already has")),
        (OWN_SCHEME, _("My own scheme file (YAML or JSON)")),
    ]


class StudyForm(forms.Form):
    scheme = forms.ChoiceField(
        label=_("What to label"),
        choices=_scheme_choices,
        initial=DEFAULT_SCHEME,
        widget=forms.RadioSelect,
    )
    file = forms.FileField(
        label=_("File"), required=False, help_text=_("Only for the last two choices.")
    )
    labels = forms.CharField(
        label=_("Column of labels"),
        required=False,
        help_text=_("Only if your file has labels, in a column that is not called “label”."),
    )


class ProjectForm(StudyForm):
    field_order = ["name", "is_live"]
    name = forms.CharField(label=_("Project name"), max_length=100)
    is_live = LiveField(initial=False, required=False, empty_value=False)


def _tree(scheme: str, file: Any, labels: str) -> SchemeTree:
    if scheme not in (FROM_LABELS, OWN_SCHEME):
        return builtin_scheme(scheme)
    if not file:
        raise Refusal(gettext_noop("Choose the file as well."))
    if scheme == OWN_SCHEME:
        return read_scheme(file.read(MAX_FILE_BYTES + 1))
    return scheme_of_upload(file.name, file.chunks(), labels=labels)


def _open(project: Project, actor: User, scheme: str, file: Any, labels: str) -> HttpResponse:
    study = open_study(project, _tree(scheme, file, labels), actor=actor)
    return (
        begin_import(study, file, {"roles": {"labels": labels}} if labels else {}, actor)
        if scheme == FROM_LABELS
        else redirect("dashboard", study.pk)
    )


@signed_in
def new_project(request: Request) -> HttpResponse:
    if not may_create_projects(request.user):
        raise Http404

    @transaction.atomic
    def create(name: str, is_live: bool, **scheme: Any) -> HttpResponse:
        return _open(
            create_project(name, is_live=is_live, actor=request.user), request.user, **scheme
        )

    form = ProjectForm(posted(request), request.FILES or None)
    page = {
        "title": _("New project"),
        "intro": _("A project is a body of posts and the team that labels it."),
        "button": _("Create project"),
    }
    return attempt(form, create) or render(request, "studies/new.html", page | {"form": form})


@study_view(Right.MANAGE, "GET", "POST")
def new_study(request: Request, study: Study) -> HttpResponse:
    form = StudyForm(posted(request), request.FILES or None)
    page = {
        "title": _("Add a study"),
        "intro": _("The same team labels the same posts with another scheme."),
        "button": _("Add a study"),
    }
    done = attempt(form, partial(_open, study.project, request.user))
    return done or render(request, "studies/new.html", page | {"form": form})
