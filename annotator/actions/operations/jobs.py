"""Asking for background work, and calling it off."""

import logging
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.module_loading import import_string

from annotator.access import studies_of, visible_jobs
from annotator.actions.privacy.audit import record
from annotator.models import Job, Project, Study, User
from annotator.queries.operations.jobs import served_queues

logger = logging.getLogger(__name__)

ACTIVE = (Job.State.QUEUED, Job.State.RUNNING)


class JobKind(NamedTuple):
    # Stored, so it never changes. The JOBS of its feature's pipelines gives the function.
    name: str
    title: str  # Marked with gettext_noop.
    queue: str = Job.Queue.DEFAULT
    asks_llm: Callable[[Study], bool] | None = None

    def queue_for(self, study: Study) -> str:
        """Another host may hang, so whatever waits for one has a queue of its own."""
        return Job.Queue.LLM if self.asks_llm and self.asks_llm(study) else self.queue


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
        queue=kind.queue_for(study),
        arguments=arguments,
        sent_at=timezone.now(),  # Keeps the sweeper off it while it is being started.
    )


def enqueue(kind: JobKind, study: Study, *, actor: User | None = None, **arguments: Any) -> Job:
    """Have a worker do the job. The same job already waiting is not queued twice."""
    waiting = study.jobs.filter(kind=kind.name, state=Job.State.QUEUED, arguments=arguments)
    with transaction.atomic():
        # The lock keeps that job from starting before the caller's changes are committed.
        if (
            job := waiting.filter(
                created_by=actor, is_foreground=False, queue=kind.queue_for(study)
            )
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
    busy = Q(state__in=ACTIVE)
    busy |= Q(
        state__in=[Job.State.FAILED, Job.State.CANCELLED], finished_at__gt=timezone.now() - rest
    )
    for study in studies.exclude(
        Exists(Job.objects.filter(busy, study=OuterRef("pk"), kind=kind.name))
    ):
        enqueue(kind, study)


def _would_pay_twice(job: Job) -> bool:
    """Two jobs of one kind would each ask the language model about the same posts."""
    twins = Job.objects.filter(study=job.study_id, kind=job.kind, state=Job.State.RUNNING)
    return job.queue == Job.Queue.LLM and twins.exists()


def send(job: Job) -> None:
    if job.queue not in served_queues() or _would_pay_twice(job):  # The sweeper sends it later.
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


def _jobs_of(user: User, study_id: UUID) -> QuerySet[Job]:
    """By the role that they have now, not the one with which they started a job."""
    study = studies_of(user).filter(pk=study_id).first()
    return visible_jobs(user, study) if study and user.is_active else Job.objects.none()


def cancel_all(jobs: QuerySet[Job], *, actor: User | None) -> None:
    for job in jobs.filter(state__in=ACTIVE).select_related("study"):
        active = Job.objects.filter(pk=job.pk, state__in=ACTIVE)
        if active.update(state=Job.State.CANCELLED, finished_at=timezone.now()):
            record("job.cancelled", job, actor=actor, project_id=job.study.project_id)


def cancel_forbidden_jobs(project: Project, user: User, *, actor: User) -> None:
    """A trial must not go on sending posts in the name of someone who may no longer start one."""
    for study in project.studies.all():
        started = study.jobs.filter(created_by=user, queue=Job.Queue.LLM)
        cancel_all(started.exclude(pk__in=_jobs_of(user, study.pk)), actor=actor)


@transaction.atomic
def cancel_job(job: Job, *, actor: User) -> None:
    get_object_or_404(_jobs_of(actor, job.study_id), pk=job.pk)
    cancel_all(Job.objects.filter(pk=job.pk), actor=actor)


@transaction.atomic
def retry_job(job: Job, *, actor: User) -> None:
    get_object_or_404(_jobs_of(actor, job.study_id), pk=job.pk)
    idle = Job.objects.filter(pk=job.pk).exclude(state__in=[Job.State.RUNNING, Job.State.DONE])
    if idle.update(
        state=Job.State.QUEUED, error=None, finished_at=None, done=0, is_foreground=False
    ):
        record("job.retried", job, actor=actor, project_id=job.study.project_id)
        transaction.on_commit(partial(send, job))
