"""Fitting each kind of model to a frozen dataset. Each fills in the model's figures and folder."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from annotator.domain.languages import language_of
from annotator.formats.writers.training_sets import chat_examples, summary_pairs
from annotator.models import Item, Split, Study, TrainedModel
from annotator.pipelines.classifying import (
    STARTER,
    classifier_of,
    embeddings_folder,
    split_units,
    task_for,
)
from annotator.pipelines.running import Run
from annotator.pipelines.summarisers import local_summariser, summary_examples, summary_figures
from annotator.pipelines.training.reviews import comparison, test_figures
from annotator.queries.registry import model_in_use
from annotator.queries.snapshots import frozen_rows
from inference.classifiers import Progress, train
from inference.classifiers.evaluation import evaluate

Purpose, Recipe = TrainedModel.Purpose, TrainedModel.Recipe
UNLABELLED_POSTS = 4000


def purpose_of(recipe: str) -> str:
    others: dict[str, str] = {Recipe.SUMMARY: Purpose.SUMMARIES, Recipe.LORA: Purpose.SERVING}
    return others.get(recipe, Purpose.LABELS)


def _rows(model: TrainedModel, split: str = "") -> Iterator[dict[str, Any]]:
    assert model.dataset
    return (row for row in frozen_rows(model.dataset) if split in ("", row["split"]))


def _unlabelled(study: Study) -> list[str]:
    items = study.items.filter(state=Item.State.OPEN, post__split=Split.TRAIN).order_by("pk")
    return [
        text for item in items.select_related("post")[:UNLABELLED_POSTS] for text in item.sentences
    ]


def _fit_classifier(run: Run, model: TrainedModel, folder: Path) -> None:
    study, record = run.study, model.record
    splits, language = split_units(_rows(model))

    def report(progress: Progress) -> None:
        record["curve"] = progress.curve or record.get("curve", [])
        run.progress(progress.done, progress.total, stage=progress.stage, curve=record["curve"])

    classifier = train(
        model.recipe,
        task_for(study.tree, language),
        splits["train"].examples,
        splits["validation"].examples,
        unlabelled=_unlabelled(study) if model.recipe == Recipe.BEST else (),
        seed=record["seed"],
        encoder=record["encoder"] or None,
        cache_folder=embeddings_folder(study),
        progress=report,
    )
    classifier.save(folder)
    record |= classifier.details | {
        "threshold": classifier.rule.threshold if study.tree.multiple else None
    }
    record["texts"] = {name: len(units.examples) for name, units in splits.items()}
    model.test = test_figures(classifier, splits["test"], study)
    current = model_in_use(study)
    split = "validation" if splits["validation"].examples else "test"
    if splits[split].examples and (rival := classifier_of(current, study.tree)):
        source = current.source if current else STARTER
        record["against"] = comparison(rival, classifier, splits[split], study) | {
            "source": source,
            "split": split,
        }


def _fit_summariser(run: Run, model: TrainedModel, folder: Path) -> None:
    from inference.summaries.finetuning import Pair, default_base, fine_tune

    pairs = [Pair(*pair) for row in _rows(model, "train") for pair in summary_pairs(row)]
    base = model.record["encoder"] or default_base([language_of(pair.text) for pair in pairs])
    fine_tune(pairs, folder, base=base, seed=model.record["seed"], progress=run.progress)
    test = summary_examples(_rows(model, "test"))
    model.record |= {"encoder": base, "texts": {"train": len(pairs), "test": len(test)}}
    model.test = summary_figures(local_summariser(folder), test) if test else None


def _fit_chat_model(run: Run, model: TrainedModel, folder: Path) -> None:
    from inference.language_models.lora import DEFAULT_BASE, fine_tune

    tree = run.study.tree
    training, test = (
        [chat["messages"] for chat in chat_examples(tree, _rows(model, split))]
        for split in ("train", "test")
    )
    base = model.record["encoder"] or DEFAULT_BASE
    replies = fine_tune(
        training, test, folder, base=base, seed=model.record["seed"], progress=run.progress
    )
    predicted = [_keys_in(reply) for reply in replies]
    model.record |= {"encoder": base, "texts": {"train": len(training), "test": len(test)}}
    if test:
        task, examples = task_for(tree), split_units(_rows(model))[0]["test"].examples
        scores = task.matrix(list(map(set, predicted))).astype(float)
        model.test = evaluate(task, examples, scores, predicted) | {
            "worst_errors": [],
            "calibration": None,
        }


def _keys_in(reply: str) -> list[str]:
    """A reply that cannot be read misses every label."""
    try:
        return [key for key in json.loads(reply) if isinstance(key, str)]
    except (ValueError, TypeError):
        return []


FITTERS: dict[str, Any] = {
    Purpose.LABELS: _fit_classifier,
    Purpose.SUMMARIES: _fit_summariser,
    Purpose.SERVING: _fit_chat_model,
}
