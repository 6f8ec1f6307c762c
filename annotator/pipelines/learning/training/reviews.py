"""Judging models against final labels, and final labels against a model."""

from typing import Any, TypedDict

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext_noop

from annotator.domain.errors import Refusal
from annotator.models import Item, Study, Suspect
from annotator.models.learning.embeddings import StoredVectors
from annotator.pipelines.explaining import explained
from annotator.pipelines.learning.classifying import Units, classifier_of, split_units, task_for
from annotator.pipelines.learning.training.metering import metered
from annotator.pipelines.operations.running import Run
from annotator.queries.datasets import study_rows
from inference.classifiers import Classifier
from inference.classifiers.evaluation import Comparison, Evaluation, compare, evaluate
from inference.classifiers.suspects import suspect_labels
from inference.classifiers.task import texts_of
from inference.timelines.metrics import early_figures

MOST_SUSPECTS = 500


class Compared(Comparison):
    split: str
    numbers: list[int]
    url: str


class Doubted(TypedDict):
    suspects: int
    url: str


def test_figures(classifier: Classifier, units: Units, study: Study) -> Evaluation | None:
    if not units.examples:
        return None
    scores = classifier.predict_proba(texts_of(units.examples), StoredVectors(study.project_id))
    figures = evaluate(classifier.task, units.examples, scores, classifier.decide(scores))
    for error in figures["worst_errors"]:
        error["item"], error["unit"] = units.places[error.pop("row")]
    if study.is_timeline:
        figures["early"] = _early_figures(classifier, units)
    return figures


def _early_figures(classifier: Classifier, units: Units) -> dict[str, object]:
    """With no cache, so that the energy is that of reading each message for the first time."""
    cost: dict[str, Any] = {}
    with metered(cost):
        curves = classifier.curves(texts_of(units.examples))
    figures = early_figures(classifier.task.truth(units.examples)[0][:, 1].tolist(), curves)
    return figures | {"kwh_per_round": (cost["energy_kwh"] or 0) / max(map(len, curves))}


def comparison(first: Classifier, second: Classifier, units: Units, study: Study) -> Comparison:
    texts, cache = texts_of(units.examples), StoredVectors(study.project_id)
    labels = [model.decide(model.predict_proba(texts, cache)) for model in (first, second)]
    return compare(task_for(study.tree), units.examples, *labels)


@transaction.atomic
def current_units(study: Study) -> dict[str, Units]:
    return split_units(study_rows(study, is_final_only=True, shows_open_answers=False))[0]


def compare_models(run: Run, first_id: str, second_id: str) -> Compared:
    study, splits = run.study, current_units(run.study)
    split = "validation" if splits["validation"].examples else "test"
    if not splits[split].examples:
        raise Refusal(gettext_noop("The validation split has no finished posts for this yet."))
    models = [study.trained_models.get(pk=pk) for pk in (first_id, second_id)]
    with explained():
        first, second = (classifier_of(model, study.tree) for model in models)
        assert first and second
        result = comparison(first, second, splits[split], study)
    numbers = [model.number for model in models]
    return Compared(**result, split=split, numbers=numbers, url=reverse("models", args=[study.pk]))


def find_suspects(run: Run) -> Doubted:
    """Test labels are left alone: correcting them towards a model would flatter it."""
    study = run.study
    finals = dict(study.items.filter(state=Item.State.FINAL).values_list("pk", "final"))
    splits = current_units(study)
    examples = splits["train"].examples + splits["validation"].examples
    places = splits["train"].places + splits["validation"].places
    with explained():
        suspects = suspect_labels(
            task_for(study.tree),
            examples,
            cache=StoredVectors(study.project_id),
            progress=lambda step: run.progress(step.done, step.total),
        )
    rows = [
        Suspect(
            item_id=item,
            unit=unit,
            final_id=finals.get(item, 0),
            doubted=doubted,
            proposed=proposed,
            confidence=confidence,
        )
        for row, doubted, proposed, confidence in suspects[:MOST_SUSPECTS]
        for item, unit in [places[row]]
    ]
    with run.writing():
        Suspect.objects.filter(item__study=study).delete()
        Suspect.objects.bulk_create(rows)
    return {"suspects": len(rows), "url": reverse("suspects", args=[study.pk])}
