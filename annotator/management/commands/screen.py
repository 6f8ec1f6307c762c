from itertools import tee
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.formats.posts.reading import sound_records
from annotator.management.base import PathwaysCommand
from annotator.pipelines.triage.assessing import assess
from annotator.queries.studies.studies import existing_project


class Command(PathwaysCommand):
    help = "Say which rows triage would flag, for what, and by which sentences. Stores nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_file_arguments(parser, has_output=True)
        parser.add_argument("--project", help="use this project's screen and setting")

    def handle(self, *args: Any, file: Path, project: str | None, **given: Any) -> None:
        project_id, reading = existing_project(project).pk if project else None, self.reading(given)
        total = sum(1 for _ in sound_records(file, reading))  # A bad row must not show an hour in.
        records, again = tee(sound_records(file, reading))
        assessments = assess((record.text for record in again), project_id)
        rows = (
            {"id": record.id or str(number), "flagged": found.flagged} | found._asdict()
            for number, (record, found) in enumerate(zip(records, assessments, strict=True), 1)
        )
        self.write_rows(rows, total, given)
