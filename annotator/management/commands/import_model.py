from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.actions.learning.registry import ADOPT, promote_model
from annotator.actions.operations.jobs import create_job
from annotator.management.base import PathwaysCommand
from annotator.queries.studies.studies import existing_study


class Command(PathwaysCommand):
    help = "Add a classifier that Pathways exported, as a folder or a zip, to a project."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", type=Path)
        self.add_study_arguments(parser)
        parser.add_argument("--promote", action="store_true", help="put it in use")

    def handle(self, *args: Any, source: Path, promote: bool, **given: Any) -> None:
        study = existing_study(given["project"], given["scheme"])
        job = create_job(
            ADOPT._replace(name="learning.import_folder"), study, source=str(source.resolve())
        )
        model = study.trained_models.get(pk=self.run_here(job)["model"])
        if promote:
            promote_model(model, even_if_worse=True, actor=None)
        self.stdout.write(f"Added as model {model.number}.")
