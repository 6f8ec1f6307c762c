from itertools import tee
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.formats.posts.reading import sound_records
from annotator.management.base import PathwaysCommand
from annotator.pipelines.explaining import explained
from annotator.pipelines.pathways.drafting import pathway_rows
from annotator.pipelines.pathways.summarisers import summariser_of
from annotator.queries.studies.studies import existing_study


class Command(PathwaysCommand):
    help = "Label each row's sentences, group them into chains and summarise each. Stores nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_file_arguments(parser, has_output=True)
        self.add_study_arguments(parser, required=False)

    def handle(self, *args: Any, file: Path, project: str | None, **given: Any) -> None:
        study = existing_study(project, given["scheme"]) if project else None
        reading = self.reading(given)
        total = sum(1 for _ in sound_records(file, reading))  # A bad row must not show an hour in.
        records, again = tee(sound_records(file, reading))
        with explained():
            drawn = pathway_rows((record.text for record in again), study, summariser_of(study))
            rows = (
                {"id": record.id or str(number), **row}
                for number, (record, row) in enumerate(zip(records, drawn, strict=True), 1)
            )
            self.write_rows(rows, total, given)
