from datetime import timedelta

from django.utils import timezone

from annotator.models import Job, Worker
from annotator.models.jobs import SILENCE_LIMIT


def served_queues() -> set[str]:
    alive = Worker.objects.filter(seen_at__gt=timezone.now() - SILENCE_LIMIT)
    return set(alive.values_list("queue", flat=True))


def time_left(job: Job) -> timedelta | None:
    if job.state != Job.State.RUNNING or not job.started_at or not 0 < job.done < job.total:
        return None
    return (timezone.now() - job.started_at) * (job.total - job.done) / job.done
