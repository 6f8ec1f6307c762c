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
from annotator.models import Study, User
from annotator.models.posts.imports import Options
from annotator.pipelines.posts.importing.files import uploaded_gold
from annotator.queries.posts.conversations import has_speakers
from annotator.web.guards import Request, attempt, page_of, posted, study_view
from annotator.web.posts.conversations import speaker_title
from annotator.web.posts.reading_form import ReadingForm


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File"))
    gold = forms.FileField(label=_("A label for each author, if you have them"), required=False)


def begin_import(study: Study, file: Any, options: Options, actor: User) -> HttpResponse:
    batch = upload_file(study, file.name, file.chunks(), options=options, actor=actor)
    start_import(batch, {}, is_dry_run=True, actor=actor)
    return redirect("import", study.pk, batch.pk)


@study_view(Right.MANAGE, "GET", "POST")
def imports(request: Request, study: Study) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    context: dict[str, Any] = {
        "form": form,
        "page": page_of(request, study.imports.order_by("-created_at")),
    }
    context["has_speakers"] = not study.is_timeline and has_speakers(study)
    if not study.is_timeline:
        del form.fields["gold"]

    def begin(file: Any, gold: Any = None) -> HttpResponse:
        return begin_import(study, file, uploaded_gold(study, gold), request.user)

    return attempt(form, begin) or render(request, "posts/imports.html", context)


@study_view(Right.MANAGE, "GET", "POST")
def one_import(request: Request, study: Study, import_id: UUID) -> HttpResponse:
    batch, actor = get_object_or_404(study.imports, pk=import_id), request.user
    form = ReadingForm(posted(request, "check") or posted(request, "confirm"), batch)
    if form.is_valid():
        changes = form.changes()
        # Nothing is stored under a choice whose result has not been seen.
        if changes or posted(request, "check"):
            start_import(batch, changes, is_dry_run=True, actor=actor)
        else:
            confirmed = Options(
                skips_bad_rows="skips_bad_rows" in request.POST,
                is_random_sample="is_random_sample" in request.POST,
            )
            start_import(batch, confirmed, is_dry_run=False, actor=actor)
    elif posted(request, "discard"):
        discard_upload(batch, actor=actor)
        return redirect("imports", study.pk)
    elif posted(request, "undo"):
        kept = undo_import(batch, actor=actor)
        messages.success(request, _("The import has been undone."))
        if kept:
            stays = _(
                "Posts that stay, with their labels, as another import also holds them: %(count)s."
            )
            messages.info(request, stays % {"count": kept})
    else:
        posts = [
            (post["speaker"] and speaker_title(post["speaker"]), post)
            for post in batch.findings.get("posts", ())
        ]
        return render(request, "posts/import.html", {"batch": batch, "form": form, "posts": posts})
    return redirect("import", study.pk, batch.pk)


@study_view(Right.MANAGE)
def rejected_rows(request: Request, study: Study, import_id: UUID) -> FileResponse:
    batch = get_object_or_404(study.imports, pk=import_id, has_rejected_file=True)
    return FileResponse(batch.rejected.open(), as_attachment=True, filename="rejected.csv")
