from itertools import tee
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.domain.studies.schemes import DEFAULT_SCHEME, find_scheme
from annotator.formats.posts.reading import sound_records
from annotator.management.base import PathwaysCommand
from annotator.pipelines.learning.predicting import (
    predicted_alarms,
    predicted_units,
    timelines_in,
    turns_before_rows,
)
from annotator.queries.learning import model_in_use
from annotator.queries.studies.studies import existing_study


class Command(PathwaysCommand):
    help = (
        "Suggest labels for a file's rows, with a project's model or the starter. Stores nothing."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_file_arguments(parser, has_output=True)
        self.add_study_arguments(parser, required=False)
        parser.add_argument("--whole", action="store_true", help="take each row as one sentence")

    def handle(
        self, *args: Any, file: Path, project: str | None, scheme: str | None, **given: Any
    ) -> None:
        study = existing_study(project, scheme) if project else None
        tree = study.tree if study else find_scheme(scheme or DEFAULT_SCHEME)
        reading = self.reading(given)
        model = model_in_use(study) if study else None
        if tree.is_timeline:
            reading.wants_authors = True
            timelines = timelines_in(sound_records(file, reading))
            self.write_rows(predicted_alarms(timelines, tree, model), len(timelines), given)
            return
        total = sum(1 for _ in sound_records(file, reading))  # A bad row must not show an hour in.
        records, again, turns = tee(sound_records(file, reading), 3)
        texts = (record.text for record in again)
        predictions = predicted_units(
            texts, tree, model, is_whole=given["whole"], earlier_turns=turns_before_rows(turns)
        )
        rows = (
            {"id": record.id or str(number), "units": units}
            for number, (record, units) in enumerate(zip(records, predictions, strict=True), 1)
        )
        self.write_rows(rows, total, given)
