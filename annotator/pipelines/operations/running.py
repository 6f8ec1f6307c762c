"""Running a job exactly once at a time, with a heartbeat, whoever runs it."""

import errno
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext_noop
from psycopg.errors import DiskFull

from annotator.domain.errors import Refusal
from annotator.models import Job
from annotator.models.privacy.freshness import afresh, fresh_write
from annotator.pipelines.operations.pulse import stopping

HEARTBEAT_SECONDS = 1
PATIENCE = timedelta(seconds=2)
NO_SPACE = gettext_noop("The disk is full. Free some space, then try again.")
CRASHED = gettext_noop(
    "Something went wrong (%(kind)s). Try again; if it fails again, the server’s log says where."
)

Watcher = Callable[[int, int], None]


class JobStopped(Exception):
    """The job was cancelled, given to another worker, or is being handed back."""


class Run:
    """What a job's function is handed."""

    def __init__(self, job: Job, watcher: Watcher | None = None) -> None:
        self.job = job
        self.study = job.study
        self._watcher = watcher
        self._is_lost = False

    def progress(self, done: int, total: int | None = None, **details: Any) -> None:
        """Report progress, and stop here if cancelled. It touches no database, so call it often."""
        if self._is_lost or stopping.is_set():
            raise JobStopped
        if done < self.job.done or details.get("stage") != self.job.details.get("stage"):
            details["paced_from"] = (time.time(), done)  # A new stage has a pace of its own.
        self.job.done = done
        self.job.total = self.job.total if total is None else total
        self.job.details = self.job.details | details
        if self._watcher:
            self._watcher(done, self.job.total)

    @contextmanager
    def writing(
        self, *, from_posts: bool = True, unless: Callable[[], bool] = bool
    ) -> Iterator[None]:
        """A transaction that commits only if this worker still owns the job.

        If a post has been masked or erased since the job began, its function starts again instead.
        """
        with fresh_write(unless) if from_posts else transaction.atomic():
            yield
            if not self._own_row().select_for_update(no_key=True).values_list("pk"):
                raise JobStopped

    def require_wanted(self) -> None:
        """Stop here if cancelled. Unlike `progress`, it asks the database."""
        if stopping.is_set() or not self._own_row().exists():
            raise JobStopped

    def is_holding_others_up(self) -> bool:
        """A long backlog asks between batches, and queues its remainder behind whatever waits."""
        waiting = Job.objects.filter(
            queue=self.job.queue, state=Job.State.QUEUED, created_at__lt=timezone.now() - PATIENCE
        )
        return waiting.exclude(study=self.study, kind=self.job.kind).exists()

    def _own_row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=Job.State.RUNNING)

    def _report(self, **fields: Any) -> bool:
        job = self.job
        figures = {"done": job.done, "total": job.total, "details": job.details}
        return bool(self._own_row().update(heartbeat_at=timezone.now(), **figures, **fields))

    def finish(self, state: str, **fields: Any) -> None:
        if stopping.is_set() and state != Job.State.DONE:
            # Handed back: the next worker starts it at once, and this try does not count.
            self._report(state=Job.State.QUEUED, sent_at=None, attempt=F("attempt") - 1)
        else:
            self._report(state=state, finished_at=timezone.now(), **fields)

    @contextmanager
    def beating(self) -> Iterator[None]:
        """Report from a thread, whose own connection is outside the job's transactions."""
        finished = threading.Event()

        def beat() -> None:
            while not finished.wait(HEARTBEAT_SECONDS):
                try:
                    self._is_lost = not self._report()
                except DatabaseError:
                    connection.close()
            connection.close()

        # Inside a caller's transaction the row is unseen by others, so there is nobody to tell.
        if not connection.in_atomic_block:
            threading.Thread(target=beat, daemon=True).start()
        try:
            yield
        finally:
            finished.set()


current_run: ContextVar[Run | None] = ContextVar("current_run", default=None)


def function_of(kind: str) -> Callable[..., Any]:
    """It takes a `Run` and the job's arguments. Only now is it loaded, as some need torch."""
    feature = f"annotator.pipelines.{kind.partition('.')[0]}"
    return import_string(f"{feature}.{import_string(f'{feature}.JOBS')[kind]}")


def run_job(job_id: UUID | str, watcher: Watcher | None = None) -> Any:
    """Run a queued job here and return its result; a second delivery does nothing.

    A failure is recorded on the job and raised again.
    """
    now = timezone.now()
    with transaction.atomic():
        if not Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
            state=Job.State.RUNNING, attempt=F("attempt") + 1, started_at=now, heartbeat_at=now
        ):
            return None
        job = Job.objects.select_related("study__project").get(pk=job_id)
    run = Run(job, watcher)
    try:
        with run.beating(), current_run.set(run):
            work = partial(function_of(job.kind), run, **job.arguments)
            result = afresh(job.study.project_id, work)
    except Refusal as refusal:
        run.finish(Job.State.FAILED, error=refusal.as_document())
        raise
    except JobStopped, KeyboardInterrupt:
        run.finish(Job.State.CANCELLED)
        raise
    except Exception as error:
        cause = (
            Refusal(NO_SPACE)
            if _is_disk_full(error)
            else Refusal(CRASHED, kind=type(error).__name__)
        )
        run.finish(Job.State.FAILED, error=cause.as_document())
        raise
    run.finish(Job.State.DONE, result=result)
    return result


def _is_disk_full(error: BaseException | None) -> bool:
    """Django and XlsxWriter each wrap it in an error of their own."""
    if error is None or isinstance(error, DiskFull):
        return bool(error)
    is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    return is_full or _is_disk_full(error.__cause__ or error.__context__)
