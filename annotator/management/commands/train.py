from typing import Any

from django.core.management.base import CommandParser

from annotator.actions.learning.registry import TRAIN, check_promotable, promote_model
from annotator.actions.operations.jobs import create_job
from annotator.management.base import PathwaysCommand
from annotator.models import TrainedModel
from annotator.pipelines.learning.training.recipes import purpose_of
from annotator.queries.learning import headline, is_done_by_llm, seems_worse
from annotator.queries.studies.studies import existing_study


class Command(PathwaysCommand):
    help = (
        "Freeze the final labels, train a model on them and report its figures on the test split."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_study_arguments(parser)
        parser.add_argument(
            "--recipe", default="quick", type=str.lower, choices=TrainedModel.Recipe.values
        )
        parser.add_argument(
            "--encoder", default="", help="the pretrained model: a hub name or a folder"
        )
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--promote", action="store_true", help="put the new model in use")
        self.add_json_argument(parser)

    def handle(
        self, *args: Any, recipe: str, encoder: str, seed: int, promote: bool, **given: Any
    ) -> None:
        study = existing_study(given["project"], given["scheme"])
        if promote:
            check_promotable(purpose_of(recipe))
        job = create_job(TRAIN, study, recipe=recipe, encoder=encoder, seed=seed % 2**32)
        model = study.trained_models.get(pk=self.run_here(job)["model"])
        if promote:
            if seems_worse(model):
                self.stderr.write("Warning: this model scores lower than the one that it replaces.")
            promote_model(model, even_if_worse=True, actor=None)
            if is_done_by_llm(study, model.purpose):
                self.stderr.write("The project's language model still does this work.")
        result = {"model": model.number, "seconds": model.record["seconds"], "test": model.test}
        measure = "ROUGE-L" if recipe == TrainedModel.Recipe.SUMMARY else "micro-F1"
        figure = (
            f"Test {measure}: {headline(model):.3f}." if model.test else "There are no test items."
        )
        self.report(
            result,
            f"Model {model.number} took {result['seconds']:.0f} s. {figure}",
            as_json=given["json"],
        )
