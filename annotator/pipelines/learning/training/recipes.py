"""Fitting each kind of model to a frozen dataset. Each fills in the model's figures and folder."""

from collections.abc import Callable, Iterator
from pathlib import Path

from annotator.domain.posts.languages import language_of
from annotator.formats.datasets.rows import PostRow
from annotator.formats.datasets.writers.training_sets import summary_pairs
from annotator.models import Item, Split, Study, TrainedModel
from annotator.models.learning.embeddings import StoredVectors
from annotator.pipelines.learning.classifying import STARTER, classifier_of, split_units, task_for
from annotator.pipelines.learning.training.reviews import comparison, test_figures
from annotator.pipelines.llm.prompting import Prompter
from annotator.pipelines.operations.running import Run
from annotator.pipelines.pathways.chaining import learn_chains
from annotator.pipelines.pathways.summarisers import (
    local_summariser,
    summary_examples,
    summary_figures,
)
from annotator.queries.datasets import frozen_rows
from annotator.queries.learning import model_in_use
from annotator.queries.llm import SUMMARY_PROMPT, current_prompt
from inference.classifiers import Progress, train
from inference.classifiers.evaluation import evaluate
from inference.language_models.labelling import settled_reply
from inference.language_models.requests import BadReply, Request, answer_in
from inference.language_models.summarising import signed_reply, summary_request
from inference.sentences import sentences_of

Purpose, Recipe = TrainedModel.Purpose, TrainedModel.Recipe
UNLABELLED_POSTS = 4000
TUNED_STRATEGY = "basic"


def purpose_of(recipe: str) -> str:
    others: dict[str, str] = {Recipe.SUMMARY: Purpose.SUMMARIES, Recipe.LORA: Purpose.SERVING}
    return others.get(recipe, Purpose.LABELS)


def _rows(model: TrainedModel, split: str = "") -> Iterator[PostRow]:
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
        cache=StoredVectors(study.project_id),
        progress=report,
    )
    classifier.save(folder)
    record["chains"] = learn_chains(study, _rows(model), folder) if study.has_chains else None
    record |= classifier.details | {
        "threshold": classifier.rule.threshold if study.tree.multiple else None
    }
    record["texts"] = {name: len(units.examples) for name, units in splits.items()}
    model.test = test_figures(classifier, splits["test"], study)
    current = model_in_use(study)
    split = "validation" if splits["validation"].examples else "test"
    if splits[split].examples and (rival := classifier_of(current, study.tree)):
        source = current.source if current else STARTER
        record["against"] = {
            **comparison(rival, classifier, splits[split], study),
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
    """It learns on the very prompts that it will be sent once it is served."""
    from inference.language_models.lora import DEFAULT_BASE, fine_tune

    study, prompter = run.study, Prompter(run.study, TUNED_STRATEGY)

    def labelling(row: PostRow) -> Request:
        return prompter.request([unit["text"] for unit in row["units"]], row["language"])

    def chat(request: Request, reply: dict[str, str]) -> list[dict[str, str]]:
        return [*request.messages, reply]

    training, test = (
        [
            chat(labelling(row), settled_reply([unit["labels"] for unit in row["units"]]))
            for row in _rows(model, split)
        ]
        for split in ("train", "test")
    )
    wording = current_prompt(study, SUMMARY_PROMPT).text
    training += [
        chat(summary_request(passage, wording), signed_reply(passage, sentences_of(summary)))
        for passage, summary in summary_examples(_rows(model, "train"))
    ]
    base = model.record["encoder"] or DEFAULT_BASE
    replies = fine_tune(
        training, test, folder, base=base, seed=model.record["seed"], progress=run.progress
    )
    model.record |= {"encoder": base, "texts": {"train": len(training), "test": len(test)}}
    predicted: list[list[str]] = []
    for row, reply in zip(_rows(model, "test"), replies, strict=True):
        try:
            predicted += [unit.keys for unit in answer_in(reply, labelling(row))]
        except BadReply:  # It misses every label.
            predicted += [[] for _ in row["units"]]
    if test:
        examples = split_units(_rows(model))[0]["test"].examples
        scores = prompter.task.matrix(list(map(set, predicted))).astype(float)
        model.test = evaluate(prompter.task, examples, scores, predicted) | {
            "worst_errors": [],
            "calibration": None,
        }


FITTERS: dict[str, Callable[[Run, TrainedModel, Path], None]] = {
    Purpose.LABELS: _fit_classifier,
    Purpose.SUMMARIES: _fit_summariser,
    Purpose.SERVING: _fit_chat_model,
}
