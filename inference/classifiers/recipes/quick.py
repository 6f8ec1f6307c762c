"""The `quick` recipe: linear heads that borrow examples until the project has its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inference.classifiers.classifier import Classifier
from inference.classifiers.decisions import FEWEST_FOR_TUNING, tuned_rule
from inference.classifiers.linear import LinearHeads, Spread, fit_heads
from inference.classifiers.starter import starter_examples, starter_keys, starter_vectors
from inference.classifiers.task import Example, Progress, Run, Task, hold_out, parent_of, texts_of
from inference.encoders.embeddings import embed, sentence_encoder
from inference.encoders.windows import Text

SPREAD = Spread(embedding=2.5, ngrams=6.0, selectivity=0.5)
HELD_SHARE = 0.2
HALF_WEIGHT_AT = 200  # With this many of the project's examples, a borrowed one counts half.


def train(run: Run) -> Classifier:
    members = tuning_members = [(1.0, fit_quick_heads(run))]
    validation = run.validation
    if not validation and len(run.training) * HELD_SHARE >= FEWEST_FOR_TUNING:
        # Fitting is so quick that the texts held out for the threshold need not be lost.
        training, validation = hold_out(run.training, HELD_SHARE)
        tuning_members = [(1.0, fit_quick_heads(replace(run, training=training)))]
    scores = Classifier(run.task, tuning_members).predict_proba(texts_of(validation), run.cache)
    rule = tuned_rule(run.task, run.training, validation, scores)
    run.progress(Progress("finishing", 1, 1))
    return Classifier(run.task, members, rule, {"encoder": sentence_encoder()})


def fit_quick_heads(run: Run) -> LinearHeads:
    examples = [*run.training, *_guide_examples(run.task)]
    vectors = embed(
        [example.text.text for example in examples],
        run.cache,
        lambda done, total: run.progress(Progress("embedding", done, total)),
    )
    if run.task.starter:
        blocks = [vectors] if examples else []
        vectors = np.concatenate([*blocks, starter_vectors(run.task.starter)])
        examples += _usable_starter_examples(run.task, run.task.starter)
    run.progress(Progress("training", 0, 1))
    borrowed = np.arange(len(examples)) >= len(run.training)
    weights = np.where(borrowed, HALF_WEIGHT_AT / (HALF_WEIGHT_AT + len(run.training)), 1)
    if run.task.multiple:
        weights[~borrowed] = _rarity_weights(run.task, run.training)
    return fit_heads(run.task, examples, vectors, weights=weights, borrowed=borrowed, spread=SPREAD)


def _rarity_weights(task: Task, examples: Sequence[Example]) -> np.ndarray:
    """Weigh a text by its rarest label, "no label" being one. The weights average 1."""
    present = task.truth(examples)[0]
    present = np.column_stack([present, ~present.any(axis=1)])
    weights = (present / np.sqrt(np.maximum(present.sum(axis=0), 1))).max(axis=1)
    return weights / weights.mean()


def _guide_examples(task: Task) -> list[Example]:
    return [
        Example(Text(description), {key})
        for key in task.keys
        for description in task.descriptions.get(key, ())
        if description
    ]


def _usable_starter_examples(task: Task, scheme: str) -> Sequence[Example]:
    """A project may have added labels, of which the starter knows nothing, or retired some."""
    added = frozenset(task.keys) - set(starter_keys(scheme))
    return [
        Example(example.text, {*example.labels, *map(parent_of, example.labels)}, added)
        for example in starter_examples(scheme)
    ]
