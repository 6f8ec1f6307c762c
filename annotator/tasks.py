"""The workers' door: one task, which runs a job, and a pulse."""

import logging
import subprocess
import sys
from typing import Any

from celery import shared_task
from celery.signals import worker_ready, worker_shutting_down
from django.db import close_old_connections
from django.utils import timezone

from annotator.domain.errors import Refusal
from annotator.models import Job
from annotator.pipelines.operations.pulse import beat, keep_doing, stopping
from annotator.pipelines.operations.running import JobStopped, run_job
from annotator.pipelines.operations.sweeping import WORKER_DIED

logger = logging.getLogger(__name__)


@shared_task(name="run_job")
def run_delivered_job(job_id: str) -> None:
    if stopping.is_set():
        return
    close_old_connections()
    job = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).first()
    if job and job.queue == Job.Queue.TRAINING:
        _run_in_fresh_process(job)
    elif job:
        run_quietly(job_id)


def run_quietly(job_id: str) -> None:
    """The job's row already tells people what happened. Celery would log the message too."""
    try:
        run_job(job_id)
    except Refusal, JobStopped:
        pass
    except Exception:
        if not stopping.is_set():
            logger.exception("Job %s failed", job_id)


def _run_in_fresh_process(job: Job) -> None:
    """Training's memory goes back when it ends, and its crash spares the worker."""
    words = [sys.executable, "-m", "annotator.config.cli", "run_job", str(job.pk)]
    if subprocess.run(words, check=False).returncode:
        Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempt=job.attempt + 1).update(
            state=Job.State.FAILED, error=WORKER_DIED, finished_at=timezone.now()
        )


@worker_ready.connect
def start_pulse(sender: Any, **_: Any) -> None:
    queues = list(sender.app.amqp.queues.consume_from)
    keep_doing(lambda: beat(queues))


@worker_shutting_down.connect
def hand_jobs_back(**_: Any) -> None:
    stopping.set()
