"""Designing a scheme in the browser, from nothing, a built-in scheme or a pasted codebook."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django import forms
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, may_create_projects
from annotator.actions.studies.projects import create_project, open_study
from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.studies.codebooks import (
    MOST_ROWS,
    Entry,
    entries_of,
    label_documents,
    read_codebook,
    slug,
)
from annotator.domain.studies.schemes import SchemeTree, builtin_names, builtin_scheme, parse_scheme
from annotator.models import Project, Study
from annotator.web.forms import LiveField, text_area
from annotator.web.guards import Request, attempt, number_in, said, signed_in, study_view
from annotator.web.studies.projects import builtin_choices
from annotator.web.tags import local

BLANK = [Entry()] * 2


class EntryForm(forms.Form):
    name = forms.CharField(label=_("Name"), required=False, max_length=200)
    is_subtype = forms.BooleanField(label=_("A subtype of the main label above"), required=False)
    definition = forms.CharField(label=_("Definition"), required=False, widget=text_area(2))
    examples = forms.CharField(
        label=_("Examples"), required=False, widget=text_area(2), help_text=_("One on each line.")
    )
    scale = forms.CharField(
        label=_("Rated on a scale"),
        required=False,
        help_text=_("For example 0-4, or 0-100 in tens. Leave it empty for a yes-or-no label."),
    )
    tolerance = forms.CharField(
        label=_("Two ratings agree if at most this far apart"), required=False
    )
    code = forms.CharField(required=False, widget=forms.HiddenInput)


EntryForms = forms.formset_factory(EntryForm, extra=0, max_num=MOST_ROWS, absolute_max=MOST_ROWS)


class SchemeForm(forms.Form):
    name = forms.CharField(label=_("Project name"), max_length=100)
    is_live = LiveField(initial=False, required=False, empty_value=False)
    title = forms.CharField(label=_("Name of the scheme"), max_length=200, required=False)
    level = forms.ChoiceField(
        label=_("Raters label"),
        widget=forms.RadioSelect,
        choices=[
            ("post", _("Each post as a whole")),
            ("sentence", _("Each sentence")),
            ("timeline", _("Each author’s timeline, with one of two labels")),
        ],
    )
    multiple = forms.BooleanField(label=_("Several labels can apply at once"), required=False)
    base = forms.CharField(required=False, widget=forms.HiddenInput)


def _entries(data: Any) -> list[Entry]:
    """Whatever has been typed so far, sound or not."""
    return [
        Entry(
            is_subtype=bool(row["is_subtype"].value()),
            **{
                name: (row[name].value() or "").replace("\r\n", "\n").strip()
                for name in row.fields
                if name != "is_subtype"
            },
        )
        for row in EntryForms(data)
    ]


def _tree(data: Any, entries: list[Entry], project: Project | None) -> SchemeTree:
    if not (written := [entry for entry in entries if entry != Entry()]):
        raise Refusal(gettext_noop("Name at least one label."))
    base = builtin_scheme(data["base"]) if data.get("base") in builtin_names() else None
    title = data.get("title", "").strip() or str(_("My labels"))
    # Under its own name, a built-in scheme keeps its starter model.
    is_free = base and not (project and project.schemes.filter(name=base.name).exists())
    return parse_scheme(
        {
            "name": base.name if base and is_free else slug(title) or "own",
            "title": base.title if base and title == local(base.title) else title,
            "level": data.get("level", "post"),
            "multiple": bool(data.get("multiple")) and data.get("level") != "timeline",
            "labels": list(label_documents(written, (get_language() or "en")[:2], base)),
        }
    )


def _edited(data: Any, entries: list[Entry]) -> list[Entry]:
    """Carry out the button that was pressed. A built-in scheme also fills in `data`."""
    if "paste" in data:
        pasted = read_codebook(data.get("codebook", ""))
        return [entry for entry in entries if entry != Entry()] + pasted
    if "load" in data and data.get("builtin") in builtin_names():
        base = builtin_scheme(data["builtin"])
        data.update(
            base=base.name, title=local(base.title), level=base.level, multiple=base.multiple
        )
        return entries_of(base, get_language() or "en")
    if "remove" in data:
        return [entry for at, entry in enumerate(entries) if at != number_in(data, "remove")]
    return entries + [Entry()] * ("add" in data)


def _build(request: Request, project: Project | None, create: Callable[..., Study]) -> HttpResponse:
    data: Any = request.POST.dict() or {"level": "post", "multiple": True}
    entries = _entries(data) if request.POST else BLANK
    context: dict[str, Any] = {"builtins": builtin_choices()}
    try:
        entries = _edited(data, entries)
    except Refusal as refusal:
        context |= {"codebook": data.get("codebook", ""), "unread": said(refusal)}
    try:
        tree = _tree(data, entries, project)
        context |= {"tree": tree, "preview": {"tree": tree}}  # The palette takes it for a study.
    except Refusal as refusal:
        context["problem"] = said(refusal)
    if request.htmx:
        return render(request, "studies/builder.html#preview", context)

    form = SchemeForm(data) if "create" in data else SchemeForm(initial={"is_live": False} | data)
    if project:
        del form.fields["name"], form.fields["is_live"]

    def open_it(**fields: Any) -> HttpResponse:
        return redirect("dashboard", create(_tree(data, entries, project), **fields).pk)

    rows = EntryForms(initial=list(map(asdict, entries[:MOST_ROWS])))
    context |= {"form": form, "rows": rows, "is_adding": "add" in data, "is_new": not request.POST}
    return attempt(form, open_it) or render(request, "studies/builder.html", context)


@signed_in
def design_project(request: Request) -> HttpResponse:
    if not may_create_projects(request.user):
        raise Http404

    @transaction.atomic
    def create(tree: SchemeTree, name: str, is_live: bool, **others: object) -> Study:
        return open_study(
            create_project(name, is_live=is_live, actor=request.user), tree, actor=request.user
        )

    return _build(request, None, create)


@study_view(Right.MANAGE, "GET", "POST")
def design_study(request: Request, study: Study) -> HttpResponse:
    return _build(
        request,
        study.project,
        lambda tree, **others: open_study(study.project, tree, actor=request.user),
    )
