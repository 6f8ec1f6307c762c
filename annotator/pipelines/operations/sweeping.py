"""Putting right what the broker or a dead worker lost, and starting work that has come due."""

from datetime import timedelta
from functools import partial

from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.actions.learning.registry import request_due_retraining
from annotator.actions.llm.endpoint import request_due_resumption
from annotator.actions.operations.files import remove_unlisted_files
from annotator.actions.operations.jobs import send
from annotator.actions.pathways import request_due_summaries
from annotator.actions.posts.imports import discard_old_uploads
from annotator.actions.posts.screening import request_due_screening
from annotator.actions.privacy.erasing import request_due_erasure
from annotator.actions.triage.flags import mark_overdue_flags
from annotator.actions.triage.notices import request_due_notices
from annotator.actions.triage.scoring import request_due_scoring
from annotator.domain.errors import Refusal
from annotator.models import Job, Worker
from annotator.models.operations.jobs import SILENCE_LIMIT
from annotator.pipelines.operations.broker import forget_delivered_messages

MAX_ATTEMPTS = 3
RESEND_AFTER = timedelta(seconds=60)
ROUTINE_JOB_LIFE = timedelta(days=7)
SWEEP_LOCK = 7_000_002
WORKER_DIED = Refusal(
    gettext_noop("The worker stopped during this job, perhaps for lack of memory.")
).as_document()

# Each looks, cheaply, for work that no request asks for.
DUE_WORK = (
    mark_overdue_flags,
    request_due_notices,
    request_due_screening,
    request_due_scoring,
    request_due_erasure,
    discard_old_uploads,
    request_due_summaries,
    request_due_retraining,
    request_due_resumption,
)


def sweep() -> None:
    """Each step is a transaction of its own, so that none holds a lock for another."""
    for step in (_recover_jobs, *DUE_WORK):
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [SWEEP_LOCK])
            if cursor.fetchone()[0]:
                step()


def _recover_jobs() -> None:
    now = timezone.now()
    silent = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=now - SILENCE_LIMIT)
    # A command that was killed is not finished behind its user's back.
    unstarted = Job.objects.filter(state=Job.State.QUEUED, created_at__lt=now - SILENCE_LIMIT)
    (silent | unstarted).filter(is_foreground=True).update(
        state=Job.State.CANCELLED, finished_at=now
    )
    silent.filter(attempt__gte=MAX_ATTEMPTS).update(
        state=Job.State.FAILED, error=WORKER_DIED, finished_at=now
    )
    silent.update(state=Job.State.QUEUED, sent_at=None)
    lost = Q(sent_at=None) | Q(is_unsent=True) | Q(sent_at__lt=now - RESEND_AFTER)
    for job in Job.objects.filter(lost, state=Job.State.QUEUED, is_foreground=False):
        transaction.on_commit(partial(send, job))


def keep_house() -> None:
    """What can wait a minute."""
    remove_unlisted_files()
    forget_delivered_messages()
    Worker.objects.filter(seen_at__lt=timezone.now() - 2 * SILENCE_LIMIT).delete()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    routine = Job.objects.filter(created_by=None).exclude(queue=Job.Queue.TRAINING)
    routine.filter(finished_at__lt=timezone.now() - ROUTINE_JOB_LIFE).delete()
