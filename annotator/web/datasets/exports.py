from typing import Any
from uuid import UUID

from django import forms
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, access_export, visible_datasets
from annotator.actions.datasets import (
    COMPARE,
    note_download,
    request_comparison,
    request_export,
    why_empty,
)
from annotator.formats.datasets.writing import FORMATS
from annotator.models import Study
from annotator.queries.findings.progress import state_counts
from annotator.web.forms import offer
from annotator.web.guards import Request, attempt, page_of, posted, said, study_view


class FormatForm(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"), choices=[(name, entry.title) for name, entry in FORMATS.items()]
    )
    with_raters = forms.BooleanField(
        label=_("Include each rater’s own labels"),
        required=False,
        help_text=_("For settled posts only, so that everyone stays blind."),
    )


class FreezeForm(FormatForm):
    field_order = ["is_final_only"]
    is_final_only = forms.TypedChoiceField(
        label=_("Posts"),
        coerce=lambda value: value == "final",
        initial="final",
        widget=forms.RadioSelect,
    )
    name = forms.CharField(
        label=_("Name"),
        max_length=100,
        required=False,
        help_text=_("Today’s date if you leave it empty."),
    )


class CompareForm(forms.Form):
    old = forms.ModelChoiceField(None, label=_("Compare with"), empty_label=None)  # type: ignore[var-annotated]


@study_view(Right.MANAGE, "GET", "POST")
def datasets(request: Request, study: Study) -> HttpResponse:
    states, form = state_counts(study), FreezeForm(posted(request))
    offer(
        form,
        "is_final_only",
        [
            ("final", _("Final posts: %(count)s") % {"count": states["final"]}),
            ("all", _("All posts, finished or not: %(count)s") % {"count": sum(states.values())}),
        ],
    )

    def export(**choices: Any) -> HttpResponse:
        return redirect("job", study.pk, request_export(study, **choices, actor=request.user).pk)

    context = {
        "form": form,
        "warning": "" if states["final"] else said(why_empty(study)),
        "page": page_of(request, visible_datasets(study).order_by("-created_at")),
    }
    return attempt(form, export) or render(request, "datasets/list.html", context)


@study_view(Right.MANAGE, "GET", "POST")
def dataset(request: Request, study: Study, dataset_id: UUID) -> HttpResponse:
    frozen = get_object_or_404(visible_datasets(study), pk=dataset_id)
    form, compare = FormatForm(posted(request, "export")), CompareForm(posted(request, "compare"))
    others = visible_datasets(study).exclude(pk=frozen.pk).order_by("-created_at")
    offer(compare, "old", others)

    def export(**choices: Any) -> HttpResponse:
        return redirect(
            "job", study.pk, request_export(study, dataset=frozen, **choices, actor=request.user).pk
        )

    compared = study.jobs.filter(kind=COMPARE.name, state="done", arguments__new_id=str(frozen.pk))
    context = {
        "dataset": frozen,
        "files": [(FORMATS[file.format].title, file) for file in frozen.files.order_by("format")],
        "form": form,
        "compare": compare if others.exists() else None,
        "comparison": compared.order_by("created_at").last(),
    }
    return (
        attempt(form, export)
        or attempt(
            compare,
            lambda old: redirect(
                "job", study.pk, request_comparison(old, frozen, actor=request.user).pk
            ),
        )
        or render(request, "datasets/dataset.html", context)
    )


@study_view(Right.MANAGE)
def download(request: Request, study: Study, file_id: UUID) -> FileResponse:
    file = access_export(study, file_id)
    note_download(file, actor=request.user)
    return FileResponse(file.file.open(), as_attachment=True, filename=file.download_name)
