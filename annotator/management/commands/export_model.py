import shutil
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.formats.datasets.writing import replacing
from annotator.management.base import PathwaysCommand
from annotator.queries.studies.studies import existing_study


class Command(PathwaysCommand):
    help = "Copy a trained model to a folder. It holds no pickle."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_study_arguments(parser)
        parser.add_argument("--model", type=int, help="its number; the newest by default")
        parser.add_argument("--output", required=True, type=Path)

    def handle(self, *args: Any, model: int | None, output: Path, **given: Any) -> None:
        study = existing_study(given["project"], given["scheme"])
        found = (
            (study.trained_models.filter(number=model) if model else study.trained_models)
            .order_by("number")
            .last()
        )
        if not found:
            raise Refusal("The project has no such model.")
        with replacing(output) as draft:
            shutil.copytree(found.folder, draft)
        record("model.exported", found, actor=None, project_id=study.project_id)
        self.stdout.write(f"Model {found.number} is in {output}.")
