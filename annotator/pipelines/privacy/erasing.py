"""The slow half of erasure: frozen datasets, stored files, whole projects, and expired posts."""

import time

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotator.actions.operations.files import remove_unlisted_files, tidy_this_machine
from annotator.actions.privacy.audit import record
from annotator.actions.privacy.deleting import delete_posts
from annotator.actions.privacy.erasing import erase_expired
from annotator.models import Dataset, Erasure, Event, ExportFile, Project, TrainedModel
from annotator.models.privacy.freshness import lock_for_redaction
from annotator.pipelines.operations.running import Run
from annotator.pipelines.privacy.reissuing import reissue_if_outdated
from annotator.queries.privacy.erasure import downloads_in


def finish_redactions(run: Run) -> None:
    project = run.study.project
    project_id = project.pk
    while erase_expired(project):
        run.progress(0)
    receipts = list(Erasure.objects.filter(project_id=project_id, finished_at=None))
    if whole := [receipt for receipt in receipts if receipt.kind == Erasure.Kind.PROJECT]:
        _delete_project(project, whole[0])
    outdated = Dataset.objects.filter(
        study__project=project_id, redactions__lt=F("study__project__redactions")
    )
    for dataset in outdated:
        run.progress(0)
        reissue_if_outdated(dataset)
    while not remove_unlisted_files():  # A backup is being made.
        time.sleep(1)
    tidy_this_machine()
    with transaction.atomic():
        for receipt in receipts:
            Erasure.objects.filter(pk=receipt.pk).update(finished_at=timezone.now())
            record("erasure.finished", receipt, actor=None, project_id=project_id)


@transaction.atomic
def _delete_project(project: Project, receipt: Erasure) -> None:
    """This job's own row goes with it, and the sweeper removes the files if it dies after this."""
    receipt.downloads = downloads_in(Event.objects.filter(project_id=project.pk))
    lock_for_redaction(project.pk)
    vectors, _ = project.embeddings.all().delete()  # Far quicker than finding each by its text.
    receipt.removed = delete_posts(project.pk, project.posts.all()) | {
        "embeddings": vectors,
        "datasets": Dataset.objects.filter(study__project=project).count(),
        "exports": ExportFile.objects.filter(dataset__study__project=project).count(),
        "models": TrainedModel.objects.filter(study__project=project).count(),
    }
    receipt.finished_at = timezone.now()
    receipt.save()
    project.delete()
