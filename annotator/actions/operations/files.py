"""Removing the stored files that no row lists any more."""

import re
import shutil

from django.core.files.storage import default_storage
from django.db import connection, transaction

from annotator.models import Dataset, ExportFile, Import, Job, TrainedModel
from annotator.models.operations.files import (
    FILES_LOCK,
    StoredFile,
    clear_abandoned_scratch,
    copies_folder,
)


def listed_files() -> set[str]:
    """The names of files, and of models' folders."""
    imports = Import.objects.select_related("study").defer("findings", "options")
    adoptions = Job.objects.filter(state__in=["queued", "running"], arguments__has_key="upload")
    return {
        *(batch.upload.name for batch in imports.filter(state=Import.State.PENDING)),
        *(batch.rejected.name for batch in imports.filter(has_rejected_file=True)),
        *(dataset.file.name for dataset in Dataset.objects.select_related("study")),
        *(export.file.name for export in ExportFile.objects.select_related("dataset__study")),
        *(model.files.name for model in TrainedModel.objects.select_related("study").defer("test")),
        *(job.arguments["upload"] for job in adoptions),
    }


@transaction.atomic
def remove_unlisted_files() -> bool:
    """Return False, having done nothing, while a file is being added or a backup made."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [FILES_LOCK])
        if not cursor.fetchone()[0]:
            return False
    listed = listed_files()
    for file in StoredFile("").within():
        if is_ours(file) and file.listed_as not in listed:
            default_storage.delete(file.name)
    return True


def is_ours(file: StoredFile) -> bool:
    """Whatever else someone keeps in the same bucket is left alone."""
    return bool(re.match(r"[0-9a-f-]{36}/(uploads|rejected|datasets|exports|models)/", file.name))


def tidy_files_after_commit() -> None:
    transaction.on_commit(remove_unlisted_files, robust=True)


def tidy_this_machine() -> None:
    clear_abandoned_scratch()
    if copies := list(copies_folder().iterdir()):
        kept = set(map(str, TrainedModel.objects.values_list("pk", flat=True)))
        for folder in copies:
            if folder.name not in kept:
                shutil.rmtree(folder, ignore_errors=True)
