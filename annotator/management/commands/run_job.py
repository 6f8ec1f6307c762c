from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import PathwaysCommand
from annotator.tasks import run_quietly


class Command(PathwaysCommand):
    help = "Run one queued job. Workers use this to give training a fresh process."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("job")

    def handle(self, *args: Any, job: str, **options: Any) -> None:
        run_quietly(job)
