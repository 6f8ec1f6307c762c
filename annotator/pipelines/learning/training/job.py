"""One training job: freeze, fit, measure, register."""

import platform
from functools import partial
from importlib.metadata import version

from annotator.actions.learning.registry import (
    NOT_FOR_TIMELINES,
    TIMELINE_RECIPES,
    promote_model,
    register_model,
)
from annotator.actions.triage.ratings import adopt_ratings
from annotator.domain.errors import Refusal
from annotator.models import Erasure, TrainedModel
from annotator.models.operations.files import scratch
from annotator.pipelines.datasets.freezing import freeze
from annotator.pipelines.explaining import explained
from annotator.pipelines.learning.training.metering import metered
from annotator.pipelines.learning.training.recipes import FITTERS, purpose_of
from annotator.pipelines.learning.training.transfer import Added, added
from annotator.pipelines.operations.running import Run
from annotator.pipelines.posts.screening import screen_study
from annotator.pipelines.privacy.reissuing import is_unchanged
from annotator.queries.triage.screen import is_risk_study
from inference.encoders.hub import revision_of

LIBRARIES = ("torch", "transformers", "onnxruntime", "numpy", "scipy")


def train(
    run: Run, recipe: str, encoder: str = "", seed: int = 0, is_automatic: bool = False
) -> Added:
    study, actor, purpose = run.study, run.job.created_by, purpose_of(recipe)
    if study.is_timeline and recipe not in TIMELINE_RECIPES:
        raise Refusal(NOT_FOR_TIMELINES)
    screen_study(study, run.progress)
    if is_risk_study(study):
        adopt_ratings(study)
    # Imported summaries may belong to posts that nobody has labelled.
    is_final_only = purpose != TrainedModel.Purpose.SUMMARIES
    dataset = freeze(study, is_final_only=is_final_only, actor=actor, progress=run.progress)
    model = TrainedModel(
        study=study, purpose=purpose, recipe=recipe, dataset=dataset, created_by=actor
    )
    versions = {name: version(name) for name in LIBRARIES} | {"python": platform.python_version()}
    model.record = {"seed": seed, "versions": versions, "encoder": encoder}
    with scratch() as place:
        folder = place / "model"
        with explained(), metered(model.record):
            FITTERS[purpose](run, model, folder)
        model.record["encoder_revision"] = revision_of(model.record["encoder"])
        with run.writing(unless=partial(is_unchanged, dataset)):
            # An erasure that came during training has not met this model.
            erasures = Erasure.objects.filter(
                project_id=study.project_id, created_at__gt=run.job.started_at
            )
            model.saw_erased_posts = recipe == TrainedModel.Recipe.BEST and erasures.exists()
            register_model(model, folder)
            against = model.record.get("against", {})
            if is_automatic and against.get("split") == "validation" and against["difference"] > 0:
                promote_model(model, actor=None)
    return added(model)
