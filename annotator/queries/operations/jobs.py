from datetime import timedelta

from django.utils import timezone

from annotator.access import visible_jobs
from annotator.models import Job, Study, User, Worker
from annotator.models.operations.jobs import SILENCE_LIMIT


def served_queues() -> set[str]:
    alive = Worker.objects.filter(seen_at__gt=timezone.now() - SILENCE_LIMIT)
    return set(alive.values_list("queue", flat=True))


def latest_job(study: Study, kind: str, user: User) -> Job | None:
    return visible_jobs(user, study).filter(kind=kind).order_by("created_at").last()


def time_left(job: Job) -> timedelta | None:
    if job.state != Job.State.RUNNING or not job.started_at or not 0 < job.done < job.total:
        return None
    since, done_then = job.details.get("paced_from", (job.started_at.timestamp(), 0))
    if job.done <= done_then:
        return None
    seconds = timezone.now().timestamp() - since
    return timedelta(seconds=seconds * (job.total - job.done) / (job.done - done_then))
