"""What the commands share: their flags for a study, progress on stderr, and one result."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from tqdm import tqdm

from annotator.domain.errors import Refusal
from annotator.formats.datasets.writers.posts import write_lines
from annotator.formats.datasets.writing import replacing
from annotator.formats.posts.columns import ROLES, column_names
from annotator.formats.posts.records import LAYOUTS, Reading
from annotator.models import Job, Study
from annotator.models.posts.imports import Options
from annotator.pipelines.operations.running import Watcher, run_job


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

    def add_file_arguments(self, parser: CommandParser, *, has_output: bool = False) -> None:
        parser.add_argument("file", type=Path)
        if has_output:
            parser.add_argument("--output", required=True, type=Path, help="JSON Lines")
            self.add_json_argument(parser)
        parser.add_argument("--encoding", help="asked for where it is in doubt")
        parser.add_argument(
            "--map", action="append", default=[], metavar="ROLE=COLUMN", help=", ".join(ROLES)
        )
        parser.add_argument("--layout", choices=LAYOUTS, help="recognised by default")
        parser.add_argument("--date-order", choices=["dmy", "mdy"])
        parser.add_argument(
            "--columns",
            type=column_names,
            metavar="A,B,…",
            help="the columns of a file with no header",
        )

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
        from annotator.pipelines.posts.screening import (
            screen_study,  # It loads numpy, which few need.
        )

        with self.progress("Preparing posts") as watcher:
            screen_study(study, watcher)

    def reading_options(self, given: dict[str, Any]) -> Options:
        roles = dict(pair.partition("=")[::2] for pair in given["map"])
        if not roles.keys() <= set(ROLES) or not all("=" in pair for pair in given["map"]):
            raise Refusal(
                "--map takes ROLE=COLUMN, with one of: %(roles)s.", roles=", ".join(ROLES)
            )
        return Options(
            roles=roles,
            encoding=given["encoding"] or "",
            layout=given["layout"] or "",
            columns=given["columns"] or [],
            date_order=given["date_order"] or "",
        )

    def reading(self, given: dict[str, Any]) -> Reading:
        return Reading(wants_labels=False, **self.reading_options(given))  # type: ignore[misc]

    def write_rows(
        self, rows: Iterable[Mapping[str, object]], total: int, given: dict[str, Any]
    ) -> None:
        with replacing(given["output"]) as draft:
            write_lines(tqdm(rows, total=total, delay=0.5, mininterval=0.5, unit=""), draft)
        if given["json"]:
            self.stdout.write(json.dumps({"rows": total}))
        else:
            self.stderr.write(f"{total} rows written to {given['output']}.", style_func=str)

    def report(self, result: dict[str, Any], sentence: str, *, as_json: bool) -> None:
        self.stdout.write(json.dumps(result, ensure_ascii=False) if as_json else sentence)
