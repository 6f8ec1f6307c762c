"""One training job: freeze, fit, measure, register."""

import logging
import os
import platform
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.urls import reverse

from annotator.actions.registry import promote_model, register_model
from annotator.models import TrainedModel
from annotator.models.datasets import stored_path
from annotator.pipelines.classifying import explained
from annotator.pipelines.exporting import freeze
from annotator.pipelines.running import Run
from annotator.pipelines.screening import screen_study
from annotator.pipelines.training.recipes import FITTERS, purpose_of

LIBRARIES = ("torch", "transformers", "onnxruntime", "numpy", "scipy")


def train(
    run: Run, recipe: str, encoder: str = "", seed: int = 0, is_automatic: bool = False
) -> dict[str, Any]:
    study, actor, purpose = run.study, run.job.created_by, purpose_of(recipe)
    screen_study(study, run.progress, run.writing)
    # Imported summaries may belong to posts that nobody has labelled.
    is_final_only = purpose != TrainedModel.Purpose.SUMMARIES
    dataset = freeze(study, is_final_only=is_final_only, actor=actor, progress=run.progress)
    model = TrainedModel(
        study=study, purpose=purpose, recipe=recipe, dataset=dataset, created_by=actor
    )
    versions = {name: version(name) for name in LIBRARIES} | {"python": platform.python_version()}
    model.record = {"seed": seed, "versions": versions, "encoder": encoder}
    with tempfile.TemporaryDirectory(dir=stored_path("models", ""), prefix=".") as scratch:
        folder = Path(scratch, "model")
        with explained(), _metered(model.record):
            FITTERS[purpose](run, model, folder)
        with run.writing():
            register_model(model, folder)
            against = model.record.get("against", {})
            if is_automatic and against.get("split") == "validation" and against["difference"] > 0:
                promote_model(model, actor=None)
    return {"model": str(model.pk), "url": reverse("model", args=[study.pk, model.pk])}


@contextmanager
def _metered(record: dict[str, Any]) -> Iterator[None]:
    logging.getLogger("codecarbon").disabled = True
    from codecarbon import OfflineEmissionsTracker

    tracker = OfflineEmissionsTracker(
        # With no country, CodeCarbon takes the world's average.
        country_iso_code=os.environ.get("PATHWAYS_COUNTRY") or "WORLD",
        tracking_mode="process",
        output_methods=[],
        allow_multiple_runs=True,
    )
    tracker.start()
    started = time.monotonic()
    try:
        yield
    finally:
        record["seconds"] = round(time.monotonic() - started, 2)
        record["co2_kg"] = tracker.stop()
    measured = getattr(tracker, "final_emissions_data", None)
    record["energy_kwh"] = measured and measured.energy_consumed
