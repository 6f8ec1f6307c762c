"""How the installation is doing: workers, queues, disk and backups."""

import shutil
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import connection
from django.db.models import Count, Min
from django.utils import timezone

from annotator.models import Backup, Job, Worker
from annotator.models.operations.jobs import SCHEDULER, SILENCE_LIMIT

LOW_DISK_BYTES = 2**30
OLD_BACKUP = timedelta(days=7)


class QueueStatus(NamedTuple):
    name: str
    workers: list[Worker]
    queued: int
    running: int
    failed: int  # In the last day.
    oldest: datetime | None  # Of those that wait.


class Status(NamedTuple):
    queues: list[QueueStatus]
    free_bytes: int
    database_bytes: int
    backup: Backup | None

    @property
    def is_disk_low(self) -> bool:
        others = (worker.free_bytes for queue in self.queues for worker in queue.workers)
        return min(self.free_bytes, *others, LOW_DISK_BYTES) < LOW_DISK_BYTES

    @property
    def is_backup_due(self) -> bool:
        return not self.backup or self.backup.created_at < timezone.now() - OLD_BACKUP


def installation_status() -> Status:
    now = timezone.now()
    workers = list(Worker.objects.filter(seen_at__gt=now - SILENCE_LIMIT).order_by("machine"))
    failed = Job.objects.filter(state=Job.State.FAILED, finished_at__gt=now - timedelta(days=1))
    jobs = Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING]) | failed
    groups = jobs.values_list("queue", "state").annotate(Count("pk"), Min("created_at"))
    found = {(queue, state): (count, oldest) for queue, state, count, oldest in groups}

    def queue_status(name: str) -> QueueStatus:
        queued, running, failures = (
            found.get((name, state), (0, None)) for state in ("queued", "running", "failed")
        )
        own = [worker for worker in workers if worker.queue == name]
        return QueueStatus(name, own, queued[0], running[0], failures[0], queued[1])

    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        (size,) = cursor.fetchone()
    return Status(
        list(map(queue_status, [*Job.Queue.values, SCHEDULER])),
        shutil.disk_usage(settings.HOME).free,
        size,
        Backup.objects.order_by("created_at").last(),
    )
