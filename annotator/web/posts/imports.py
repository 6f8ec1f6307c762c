"""Upload, preview, confirm."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions.posts.imports import discard_upload, start_import, undo_import, upload_file
from annotator.formats.posts.columns import column_names
from annotator.models import Import, Split, Study, User
from annotator.pipelines.posts.importing.files import uploaded_gold
from annotator.web.guards import Request, attempt, page_of, posted, study_view
from annotator.web.wording import WORDS

AUTOMATIC = ("", _("Automatic"))
UNUSED = "-"


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File"))
    gold = forms.FileField(label=_("A label for each author, if you have them"), required=False)


class ReadingForm(forms.Form):
    encoding = forms.ChoiceField(
        label=_("Encoding"),
        required=False,
        choices=[
            AUTOMATIC,
            *((name, name) for name in ("UTF-8", "GB18030", "Big5", "UTF-16", "Windows-1252")),
        ],
    )
    date_order = forms.ChoiceField(
        label=_("Date order"),
        required=False,
        choices=[AUTOMATIC, ("dmy", _("Day first")), ("mdy", _("Month first"))],
    )
    split = forms.ChoiceField(
        label=_("Put all posts in one split"), required=False, choices=[AUTOMATIC, *Split.choices]
    )
    columns = forms.CharField(
        label=_("Column names, if the file has no header"),
        required=False,
        help_text=_("With commas between them."),
    )

    def __init__(self, data: Any, batch: Import) -> None:
        options, findings = batch.options, batch.findings
        super().__init__(data, initial=options | {"columns": ", ".join(options.get("columns", []))})
        found = findings.get("columns", [])
        choices = [AUTOMATIC, (UNUSED, _("None")), *((column, column) for column in found)]
        for role, title in WORDS["role"].items() if found else ():
            chosen = (options.get("roles", {}) | findings["roles"]).get(role)
            self.fields[f"role_{role}"] = forms.ChoiceField(
                label=title,
                choices=choices,
                required=False,
                initial=UNUSED if chosen == "" else chosen,
            )
        self.order_fields([name for name in self.fields if name.startswith("role_")])

    def options(self) -> dict[str, Any]:
        data = self.cleaned_data
        roles = {
            name[5:]: "" if column == UNUSED else column
            for name, column in data.items()
            if name.startswith("role_") and column
        }
        roles = {} if "columns" in self.changed_data or "encoding" in self.changed_data else roles
        return {name: data[name] for name in ("encoding", "date_order", "split")} | {
            "roles": roles,
            "columns": column_names(data["columns"]),
        }


def begin_import(study: Study, file: Any, options: dict[str, Any], actor: User) -> HttpResponse:
    batch = upload_file(study, file.name, file.chunks(), options=options, actor=actor)
    start_import(batch, {}, is_dry_run=True, actor=actor)
    return redirect("import", study.pk, batch.pk)


@study_view(Right.MANAGE, "GET", "POST")
def imports(request: Request, study: Study) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    context = {"form": form, "page": page_of(request, study.imports.order_by("-created_at"))}
    if not study.is_timeline:
        del form.fields["gold"]

    def begin(file: Any, gold: Any = None) -> HttpResponse:
        return begin_import(study, file, uploaded_gold(study, gold), request.user)

    return attempt(form, begin) or render(request, "posts/imports.html", context)


@study_view(Right.MANAGE, "GET", "POST")
def one_import(request: Request, study: Study, import_id: UUID) -> HttpResponse:
    batch, actor = get_object_or_404(study.imports, pk=import_id), request.user
    form = ReadingForm(posted(request, "check"), batch)
    if form.is_valid():
        start_import(batch, form.options(), is_dry_run=True, actor=actor)
    elif posted(request, "confirm"):
        start_import(
            batch,
            {"skips_bad_rows": "skips_bad_rows" in request.POST},
            is_dry_run=False,
            actor=actor,
        )
    elif posted(request, "discard"):
        discard_upload(batch, actor=actor)
        return redirect("imports", study.pk)
    elif posted(request, "undo"):
        undo_import(batch, actor=actor)
        messages.success(request, _("The import has been undone."))
    else:
        return render(request, "posts/import.html", {"batch": batch, "form": form})
    return redirect("import", study.pk, batch.pk)


@study_view(Right.MANAGE)
def rejected_rows(request: Request, study: Study, import_id: UUID) -> FileResponse:
    batch = get_object_or_404(study.imports, pk=import_id, has_rejected_file=True)
    return FileResponse(batch.rejected.open(), as_attachment=True, filename="rejected.csv")
