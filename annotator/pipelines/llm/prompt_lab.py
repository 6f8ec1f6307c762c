"""Trying prompts and summarisers on a validation sample, beside the supervised models."""

import random
import statistics
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from typing import TypedDict

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext_noop

from annotator.domain.errors import Refusal
from annotator.formats.datasets.rows import PostRow
from annotator.models import Study, TrainedModel
from annotator.pipelines.explaining import explained
from annotator.pipelines.learning.classifying import classifier_of, examples_of, task_for
from annotator.pipelines.llm.asking import Asker
from annotator.pipelines.llm.prompting import Prompter
from annotator.pipelines.operations.running import Run
from annotator.pipelines.pathways.summarisers import (
    summariser_for,
    summary_examples,
    summary_figures,
)
from annotator.queries.datasets import study_rows
from annotator.queries.learning import model_in_use
from annotator.queries.llm import endpoint_of
from inference.classifiers import Example, Task
from inference.classifiers.decisions import micro_f1
from inference.errors import EncoderUnavailable

SUMMARY_SAMPLE = 50
COMPARED_MODELS = 3
NO_FINAL_POSTS = gettext_noop("The validation split has no finished posts for this yet.")
NO_SUMMARIES = gettext_noop(
    "Comparing needs signed summaries of validation posts. Sign some under Summaries first."
)


class StrategyResult(TypedDict):
    strategy: str
    version: int
    temperature: float | None
    f1: float
    spread: float | None
    refusals: int
    failures: dict[str, int]
    tokens: int
    cost: float
    seconds: float


class ModelResult(TypedDict):
    name: str  # Empty for the starter model.
    f1: float
    seconds: float


class Trial(TypedDict):
    posts: int
    strategies: list[StrategyResult]
    models: list[ModelResult]
    url: str


class SummaryTrial(TypedDict):
    summarisers: list[Mapping[str, object]]
    url: str


def _validation_sample(study: Study, size: int, *, of_summaries: bool) -> list[PostRow]:
    with transaction.atomic():
        rows = study_rows(study, is_final_only=not of_summaries, shows_open_answers=False)
        rows_kept = [
            row
            for row in rows
            if row["split"] == "validation" and (row["summaries"] or not of_summaries)
        ]
    if not rows_kept:
        raise Refusal(NO_SUMMARIES if of_summaries else NO_FINAL_POSTS)
    return random.Random(0).sample(rows_kept, min(size, len(rows_kept)))


def _f1(task: Task, examples: Sequence[Example], predicted: Sequence[Sequence[str]]) -> float:
    present, known = task.truth(examples)
    return micro_f1(present, task.matrix(list(map(set, predicted))), known)


def compare_strategies(
    run: Run,
    strategies: list[str],
    temperatures: list[float | None],
    repeats: int,
    posts: int,
    per_label: int,
) -> Trial:
    """A post that the model fails on counts as all missed, and among the failures."""
    study, task = run.study, task_for(run.study.tree)
    rows = _validation_sample(study, posts, of_summaries=False)
    examples = [example for row in rows for example in examples_of(row)]
    total, done = len(strategies) * len(temperatures) * repeats * len(rows), 0
    results: list[StrategyResult] = []

    def report(answered: int, _: int) -> None:
        run.progress(done + answered, total, stage=run.job.details.get("stage"))

    for strategy, temperature in product(strategies, temperatures):
        prompter = Prompter(study, strategy, per_label)
        with explained():
            requests = [
                prompter.request([unit["text"] for unit in row["units"]], row["language"])
                for row in rows
            ]
        asker = Asker(study, run.job.created_by, report)
        started, scores = time.monotonic(), []
        failures: Counter[str] = Counter()
        for repeat in range(repeats):
            answers = asker.ask_all(
                [request._replace(temperature=temperature, repeat=repeat) for request in requests]
            )
            done += len(rows)
            failures.update(answer for answer in answers if isinstance(answer, str))
            predicted: list[list[str]] = [
                [] if isinstance(answer, str) else answer[at].keys
                for row, answer in zip(rows, answers, strict=True)
                for at in range(len(row["units"]))
            ]
            scores.append(_f1(task, examples, predicted))
        results.append(
            {
                "strategy": strategy,
                "version": prompter.prompt.version,
                "temperature": temperature,
                "f1": statistics.fmean(scores),
                "spread": statistics.stdev(scores) if repeats > 1 else None,
                "refusals": failures.pop("refused", 0),
                "failures": failures,
                "tokens": asker.tokens_in + asker.tokens_out,
                "cost": asker.endpoint.cost(asker.tokens_in, asker.tokens_out),
                "seconds": time.monotonic() - started,
            }
        )
    url = reverse("prompt_lab", args=[study.pk])
    return {
        "posts": len(rows),
        "strategies": results,
        "models": _supervised(study, task, examples),
        "url": url,
    }


def _supervised(study: Study, task: Task, examples: list[Example]) -> list[ModelResult]:
    models = study.trained_models.filter(purpose=TrainedModel.Purpose.LABELS).order_by(
        "-is_in_use", "-number"
    )
    results: list[ModelResult] = []
    for model in [*models[:COMPARED_MODELS], None]:
        try:
            if classifier := classifier_of(model, study.tree):
                started = time.monotonic()
                f1 = _f1(task, examples, classifier.predict([example.text for example in examples]))
                name = str(model) if model else ""
                results.append({"name": name, "f1": f1, "seconds": time.monotonic() - started})
        except EncoderUnavailable:  # The paid results must not be lost for want of a baseline.
            continue
    return results


def compare_summarisers(run: Run) -> SummaryTrial:
    study = run.study
    examples = summary_examples(_validation_sample(study, SUMMARY_SAMPLE, of_summaries=True))
    kinds = [Study.Summariser.EXTRACTIVE]
    kinds += [Study.Summariser.LOCAL] if model_in_use(study, TrainedModel.Purpose.SUMMARIES) else []
    kinds += [Study.Summariser.LLM] if endpoint_of(study) else []
    results: list[Mapping[str, object]] = []
    with explained():
        for done, kind in enumerate(kinds):
            run.progress(done, len(kinds))
            summariser = summariser_for(study, kind, run.job.created_by)
            results.append({"summariser": kind, **summary_figures(summariser, examples)})
    return {"summarisers": results, "url": reverse("prompt_lab", args=[study.pk])}
