"""What the commands share: their flags for a study, progress on stderr, and one result."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from tqdm import tqdm

from annotator.models import Job, Study
from annotator.pipelines.running import Watcher, run_job
from annotator.pipelines.screening import screen_study


class PathwaysCommand(BaseCommand):
    """Bad input is a `Refusal`, which `pathways` prints before it exits with status 1."""

    requires_system_checks: list[str] = []  # They would load every view first.
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def add_study_arguments(self, parser: CommandParser, *, required: bool = True) -> None:
        parser.add_argument("--project", required=required, help="the project's name")
        parser.add_argument("--scheme", help="a built-in scheme's name, or a scheme file")

    def add_json_argument(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    @contextmanager
    def progress(self, title: str) -> Iterator[Watcher]:
        with tqdm(desc=title, delay=0.5, mininterval=0.5, unit="") as bar:

            def show(done: int, total: int) -> None:
                bar.total = total or None
                bar.update(done - bar.n)

            yield show

    def run_here(self, job: Job) -> Any:
        """Run a job made with `create_job` in the foreground."""
        with self.progress(job.title) as watcher:
            return run_job(job.pk, watcher)

    def screen(self, study: Study) -> None:
        with self.progress("Preparing posts") as watcher:
            screen_study(study, watcher)

    def report(self, result: dict[str, Any], sentence: str, *, as_json: bool) -> None:
        self.stdout.write(json.dumps(result, ensure_ascii=False) if as_json else sentence)
