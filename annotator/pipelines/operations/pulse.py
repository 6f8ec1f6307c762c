"""The sign of life that each worker and scheduler gives."""

import logging
import os
import shutil
import socket
import threading
from collections.abc import Callable, Sequence

from django.conf import settings
from django.db import connection
from django.utils import timezone

from annotator.models import Worker

logger = logging.getLogger(__name__)

PULSE_SECONDS = 2
stopping = threading.Event()


def machine_name() -> str:
    """A supervisor's children go by its name, so that it can sign them all off."""
    return os.environ.get("PATHWAYS_MACHINE") or f"{socket.gethostname()[:80]}:{os.getpid()}"


def keep_doing(step: Callable[[], object], seconds: float = PULSE_SECONDS) -> None:
    def repeat() -> None:
        while not stopping.is_set():
            try:
                step()
            except Exception:
                if not stopping.is_set():  # Else the database has been stopped under it.
                    logger.exception("A periodic step failed")
                connection.close()
            stopping.wait(seconds)

    threading.Thread(target=repeat, daemon=True).start()


def beat(queues: Sequence[str]) -> None:
    facts = {"seen_at": timezone.now(), "free_bytes": shutil.disk_usage(settings.HOME).free}
    Worker.objects.bulk_create(
        [Worker(queue=queue, machine=machine_name(), **facts) for queue in queues],
        update_conflicts=True,
        unique_fields=["queue", "machine"],
        update_fields=list(facts),
    )
    (folder := settings.HOME / "alive").mkdir(exist_ok=True)
    (folder / machine_name()).touch()  # For a container's health check.
