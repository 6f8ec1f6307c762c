import signal
from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import PathwaysCommand
from annotator.pipelines.operations.pulse import stopping
from annotator.tasks import run_quietly


class Command(PathwaysCommand):
    help = "Run one queued job. Workers use this to give training a fresh process."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("job")

    def handle(self, *args: Any, job: str, **options: Any) -> None:
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, _hand_back)
        run_quietly(job)


def _hand_back(*_: object) -> None:
    if not stopping.is_set():  # Ctrl-C and the supervisor both send a signal.
        stopping.set()
        raise KeyboardInterrupt
