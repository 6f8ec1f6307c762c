"""The job that checks or imports an uploaded file."""

import csv
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext

from annotator.actions.operations.files import remove_unlisted_files
from annotator.domain.errors import Refusal, RefusalDocument, gettext_noop, worded
from annotator.formats.datasets.writers.tables import escaped
from annotator.formats.posts.records import BadRow, Rejection
from annotator.formats.sealed import unsealed
from annotator.models import Import
from annotator.models.operations.files import scratch
from annotator.pipelines.operations.running import Run
from annotator.pipelines.posts.importing import files

PREVIEWED_REJECTIONS = 10


def run_upload(run: Run, import_id: str, is_dry_run: bool) -> dict[str, Any]:
    if not (batch := run.study.imports.filter(pk=import_id).first()):
        raise Refusal(
            gettext_noop("Posts were erased while this file was being read. Import it again.")
        )
    url = reverse("import", args=[run.study.pk, batch.pk])
    if batch.state != Import.State.PENDING:  # Stored by an attempt that died before saying so.
        return batch.counts | {"url": url}
    language = batch.created_by.language if batch.created_by else settings.LANGUAGE_CODE
    first_rejections: list[RefusalDocument] = []
    with (
        batch.upload.open() as sealed,
        files.unmasked_copy(unsealed(sealed, settings.ENCRYPTION_KEY, str(batch.pk))) as path,
        scratch() as folder,
        (folder / "rejected").open("w", encoding="utf-8-sig", newline="") as file,
        translation.override(language),
    ):
        writer = csv.writer(file)
        writer.writerow(["file", "line", "reason"])

        def note(rejection: Rejection) -> None:
            reason = worded(rejection.cause.as_document(), gettext)
            writer.writerow(map(escaped, [rejection.place.file, rejection.place.line, reason]))
            if len(first_rejections) < PREVIEWED_REJECTIONS:
                first_rejections.append(BadRow(rejection).as_document())

        def keep_report() -> None:
            file.flush()
            own = Import.objects.filter(pk=batch.pk)
            if own.update(has_rejected_file=bool(first_rejections)) and first_rejections:
                batch.rejected.put(folder / "rejected")
            if is_dry_run:
                findings = batch.findings | {"rejections": first_rejections}
                own.update(findings=findings, counts=batch.counts)

        try:
            with run.writing(from_posts=False):
                files.import_file(
                    batch,
                    path,
                    is_dry_run=is_dry_run,
                    is_shown=is_dry_run,
                    progress=run.progress,
                    on_rejection=note,
                )
                if not is_dry_run:
                    keep_report()
        except Refusal:
            with run.writing():
                keep_report()
            raise
        if is_dry_run:
            with run.writing():
                keep_report()
    if not is_dry_run:
        remove_unlisted_files()
    return batch.counts | {"url": url}
