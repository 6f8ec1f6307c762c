from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.actions.datasets import why_empty
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.formats.datasets.writing import FORMATS, check_destination, check_format
from annotator.management.base import PathwaysCommand
from annotator.pipelines.datasets.exporting import write_dataset
from annotator.pipelines.datasets.freezing import freeze
from annotator.queries.studies.studies import existing_study


class Command(PathwaysCommand):
    help = "Freeze a dataset and write it out, masked and with pseudonyms."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_study_arguments(parser)
        parser.add_argument("--format", required=True, type=str.lower, choices=FORMATS)
        parser.add_argument("--output", required=True, type=Path)
        parser.add_argument("--all", action="store_true", help="also the posts that are not final")
        parser.add_argument("--raters", action="store_true", help="also each rater's own labels")
        parser.add_argument("--dataset", help="a dataset's name: export it again, or freeze it now")
        self.add_json_argument(parser)

    def handle(self, *args: Any, format: str, output: Path, raters: bool, **given: Any) -> None:
        study, name = existing_study(given["project"], given["scheme"]), given["dataset"] or ""
        if len(name) > 100:
            raise Refusal("A dataset's name can have 100 characters at most.")
        dataset = study.datasets.filter(name=name).order_by("created_at").last()
        is_final_only = dataset.is_final_only if dataset else not given["all"]
        check_format(format, is_final_only=is_final_only, with_raters=raters)
        check_destination(output)
        if not dataset:
            self.screen(study)
            with self.progress("Freezing") as progress:
                dataset = freeze(
                    study,
                    name=name,
                    is_final_only=is_final_only,
                    shows_open_answers=raters,
                    actor=None,
                    progress=progress,
                )
        if not dataset.counts["posts"]:
            self.stderr.write(f"Warning: {why_empty(study)} Use --all for the others.")
        with self.progress("Writing") as progress:
            write_dataset(dataset, format, output, with_raters=raters, progress=progress)
        record("dataset.exported", dataset, actor=None, project_id=study.project_id, format=format)
        result = {"dataset": dataset.name, "hash": dataset.digest, "posts": dataset.counts["posts"]}
        self.report(result, f"{result['posts']} posts written to {output}.", as_json=given["json"])
