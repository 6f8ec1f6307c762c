"""Asking for background work, and calling it off."""

import logging
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotator.access import Right, require
from annotator.actions.privacy.audit import record
from annotator.models import Job, Study, User
from annotator.queries.operations.jobs import served_queues

logger = logging.getLogger(__name__)


class JobKind(NamedTuple):
    name: (
        str  # Stored, so it never changes. The JOBS of its feature's pipelines gives the function.
    )
    title: str  # Marked with gettext_noop.
    queue: str = Job.Queue.DEFAULT


def create_job(kind: JobKind, study: Study, *, actor: User | None = None, **arguments: Any) -> Job:
    """For a command that runs the job itself: no worker ever takes it up."""
    return _new_job(kind, study, actor, arguments, is_foreground=True)


def _new_job(
    kind: JobKind, study: Study, actor: User | None, arguments: object, *, is_foreground: bool
) -> Job:
    """Arguments hold no post text."""
    return Job.objects.create(
        is_foreground=is_foreground,
        study=study,
        created_by=actor,
        kind=kind.name,
        title_message=kind.title,
        queue=kind.queue,
        arguments=arguments,
        sent_at=timezone.now(),  # Keeps the sweeper off it while it is being started.
    )


def enqueue(kind: JobKind, study: Study, *, actor: User | None = None, **arguments: Any) -> Job:
    """Have a worker do the job. The same job already waiting is not queued twice."""
    waiting = study.jobs.filter(kind=kind.name, state=Job.State.QUEUED, arguments=arguments)
    with transaction.atomic():
        # The lock keeps that job from starting before the caller's changes are committed.
        if (
            job := waiting.filter(created_by=actor, is_foreground=False)
            .select_for_update(no_key=True)
            .first()
        ):
            return job
        job = _new_job(kind, study, actor, arguments, is_foreground=False)
        transaction.on_commit(partial(send, job))
    return job


def enqueue_where_due(
    kind: JobKind, studies: QuerySet[Study], rest: timedelta = timedelta(minutes=10)
) -> None:
    """For the sweeper. It leaves a job that is under way alone, and rests after one that failed."""
    busy = Q(state__in=[Job.State.QUEUED, Job.State.RUNNING])
    busy |= Q(
        state__in=[Job.State.FAILED, Job.State.CANCELLED], finished_at__gt=timezone.now() - rest
    )
    for study in studies.exclude(
        Exists(Job.objects.filter(busy, study=OuterRef("pk"), kind=kind.name))
    ):
        enqueue(kind, study)


def send(job: Job) -> None:
    if job.queue not in served_queues():  # The sweeper sends it once a worker is there.
        Job.objects.filter(pk=job.pk).update(sent_at=None)
        return
    try:
        app = import_string(settings.CELERY_APP)
        with app.connection_for_write(connect_timeout=2) as connection:
            connection.ensure_connection(max_retries=0)
            app.send_task("run_job", [str(job.pk)], queue=job.queue, connection=connection)
    except Exception:  # Each broker has errors of its own, and the job must outlive them all.
        logger.exception("Job %s could not be sent", job.pk)
        job.is_unsent = True
    else:
        job.is_unsent = False
    Job.objects.filter(pk=job.pk).update(is_unsent=job.is_unsent, sent_at=timezone.now())


def _check_right(job: Job, actor: User) -> None:
    right = Right.READ if job.created_by_id == actor.pk else Right.MANAGE
    require(actor, job.study.project_id, right)


@transaction.atomic
def cancel_job(job: Job, *, actor: User) -> None:
    _check_right(job, actor)
    active = Job.objects.filter(pk=job.pk, state__in=[Job.State.QUEUED, Job.State.RUNNING])
    if active.update(state=Job.State.CANCELLED, finished_at=timezone.now()):
        record("job.cancelled", job, actor=actor, project_id=job.study.project_id)


@transaction.atomic
def retry_job(job: Job, *, actor: User) -> None:
    _check_right(job, actor)
    idle = Job.objects.filter(pk=job.pk).exclude(state__in=[Job.State.RUNNING, Job.State.DONE])
    if idle.update(
        state=Job.State.QUEUED, error=None, finished_at=None, done=0, is_foreground=False
    ):
        record("job.retried", job, actor=actor, project_id=job.study.project_id)
        transaction.on_commit(partial(send, job))
