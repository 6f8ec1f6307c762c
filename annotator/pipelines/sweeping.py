"""Putting right what the broker or a dead worker lost, and starting work that has come due."""

from datetime import timedelta
from functools import partial

from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.actions.imports import discard_old_uploads
from annotator.actions.jobs import send
from annotator.actions.registry import request_due_retraining
from annotator.actions.summaries import request_due_summaries
from annotator.domain.errors import Refusal
from annotator.models import Job
from annotator.models.jobs import SILENCE_LIMIT

MAX_ATTEMPTS = 3
RESEND_AFTER = timedelta(seconds=60)
SWEEP_LOCK = 7_000_002
WORKER_DIED = Refusal(
    gettext_noop("The worker stopped during this job, perhaps for lack of memory.")
).as_document()

# Each looks, cheaply, for work that no request asks for.
DUE_WORK = (discard_old_uploads, request_due_summaries, request_due_retraining)


@transaction.atomic
def sweep() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [SWEEP_LOCK])
        if not cursor.fetchone()[0]:
            return
    now = timezone.now()
    silent = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=now - SILENCE_LIMIT)
    silent.filter(attempt__gte=MAX_ATTEMPTS).update(
        state=Job.State.FAILED, error=WORKER_DIED, finished_at=now
    )
    silent.update(state=Job.State.QUEUED, sent_at=None)
    lost = Q(sent_at=None) | Q(is_unsent=True) | Q(sent_at__lt=now - RESEND_AFTER)
    for job in Job.objects.filter(lost, state=Job.State.QUEUED):
        transaction.on_commit(partial(send, job))
    for queue_due_work in DUE_WORK:
        queue_due_work()
