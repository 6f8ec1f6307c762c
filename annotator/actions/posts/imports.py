"""Uploading a file, confirming it, and taking an import back."""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models.expressions import RawSQL
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.operations.files import tidy_files_after_commit
from annotator.actions.operations.jobs import JobKind, enqueue
from annotator.actions.privacy.audit import record
from annotator.actions.privacy.deleting import delete_posts
from annotator.domain.errors import Conflict, Refusal
from annotator.formats.sealed import seal
from annotator.models import Annotation, Assignment, Import, Job, Post, Project, Study, User
from annotator.models.operations.files import scratch
from annotator.models.posts.imports import Options
from annotator.models.privacy.freshness import lock_for_redaction

CHECK = JobKind("posts.import", gettext_noop("Checking a file"))
STORE = JobKind("posts.import", gettext_noop("Importing posts"))
UPLOAD_LIFE = timedelta(days=1)
_ONLY_HELD_BY_ONE = """
    SELECT id FROM unnest(%s::int8multirange - %s::int8multirange) span
    JOIN annotator_post ON id >= lower(span) AND id < upper(span)
"""


def lock_for_import(project_id: UUID) -> None:
    Project.objects.select_for_update(no_key=True).get(pk=project_id)


@transaction.atomic
def upload_file(
    study: Study, name: str, chunks: Iterable[bytes], *, options: Options, actor: User
) -> Import:
    """Keep the file aside, encrypted. Nothing in it is stored as a post until `start_import`."""
    require(actor, study.project_id, Right.MANAGE)
    batch = study.imports.create(file_name=name[-255:], created_by=actor, options=options)
    with scratch() as folder:
        with (folder / "upload").open("wb") as file:
            seal(chunks, file, settings.ENCRYPTION_KEY, str(batch.pk))
        batch.upload.put(folder / "upload")
    record("file.uploaded", batch, actor=actor, project_id=study.project_id)
    return batch


@transaction.atomic
def start_import(batch: Import, options: Options, *, is_dry_run: bool, actor: User) -> Job:
    require(actor, batch.study.project_id, Right.MANAGE)
    batch.refresh_from_db(from_queryset=Import.objects.select_for_update(no_key=True))
    if batch.state != Import.State.PENDING or (batch.job and batch.job.is_active):
        raise Conflict(gettext_noop("This file is being handled already."))
    batch.options, batch.counts = batch.options | options, {}
    kind = CHECK if is_dry_run else STORE
    batch.job = enqueue(
        kind, batch.study, actor=actor, import_id=str(batch.pk), is_dry_run=is_dry_run
    )
    batch.save()
    return batch.job


@transaction.atomic
def discard_upload(batch: Import, *, actor: User | None) -> None:
    require(actor, batch.study.project_id, Right.MANAGE)
    if batch.state != Import.State.PENDING or (batch.job and batch.job.is_active):
        raise Conflict(gettext_noop("This file is being handled already."))
    batch.delete()
    tidy_files_after_commit()


def discard_old_uploads() -> None:
    """An upload is unmasked, so one that nobody confirms must not lie around."""
    old = Import.objects.filter(
        state=Import.State.PENDING, created_at__lt=timezone.now() - UPLOAD_LIFE
    )
    for batch in old.exclude(job__state__in=[Job.State.QUEUED, Job.State.RUNNING]):
        discard_upload(batch, actor=None)


def _held_by(batches: Iterable[Import]) -> str:
    spans = (f"[{first},{last}]" for batch in batches for first, last in batch.held)
    return f"{{{','.join(spans)}}}"


@transaction.atomic
def undo_import(batch: Import, *, actor: User) -> int:
    """Delete the file's posts that no other import holds. Return how many of its new ones stay."""
    project_id = batch.study.project_id
    require(actor, project_id, Right.MANAGE)
    lock_for_redaction(project_id)
    batch.refresh_from_db()
    if batch.state != Import.State.STORED:
        return 0
    others = Import.objects.filter(study__project=project_id, state=Import.State.STORED)
    others = others.exclude(pk=batch.pk).only("held")
    in_project = Post.objects.filter(project=project_id)
    posts = in_project.filter(
        pk__in=RawSQL(_ONLY_HELD_BY_ONE, [_held_by([batch]), _held_by(others)])
    )
    members = User.objects.filter(memberships__project=project_id)
    # The lock makes a rater who is claiming one of these wait, and be found below.
    list(
        Assignment.objects.filter(item__post__in=posts, status="waiting")
        .select_for_update(of=["self"])
        .values_list("pk")
    )
    if batch.changed_earlier_posts:
        raise Refusal(gettext_noop("This import gave labels to earlier posts, so it must stay."))
    if (
        Assignment.objects.filter(item__post__in=posts, rater__in=members).exists()
        or Annotation.objects.filter(item__post__in=posts, author__in=members).exists()
        or posts.filter(items__summaries__signed_by__isnull=False).exists()
        or posts.filter(flag__handled_by__isnull=False).exists()
        or posts.filter(quotations__isnull=False).exists()
        or posts.filter(items__gold__isnull=False).exists()
    ):
        raise Refusal(gettext_noop("Work has been done on these posts, so the import must stay."))
    delete_posts(project_id, posts, is_erasure=False)
    batch.state, batch.has_rejected_file = Import.State.UNDONE, False
    batch.save(update_fields=["state", "has_rejected_file"])
    tidy_files_after_commit()
    record("import.undone", batch, actor=actor, project_id=project_id)
    return in_project.filter(pk__range=(batch.first_post_id or 0, batch.last_post_id or 0)).count()
