"""Final labels that a model which never saw them confidently disputes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from inference.classifiers.classifier import Classifier
from inference.classifiers.recipes.quick import fit_quick_heads
from inference.classifiers.task import Example, Progress, Run, Task, group_numbers, texts_of
from inference.encoders.embeddings import VectorCache
from inference.errors import TooLittleData

FOLDS = 5
FEWEST_EXAMPLES = 20
CONFIDENT = 0.8
FEWEST_TO_DOUBT = 10  # A model that has hardly seen a label scores it low everywhere.


class Suspect(NamedTuple):
    row: int  # The example's position.
    doubted: list[str]  # Given by the raters, and not by the model.
    proposed: list[str]  # Given by the model, and not by the raters.
    confidence: float


def suspect_labels(
    task: Task,
    examples: Sequence[Example],
    *,
    cache: VectorCache | None = None,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> list[Suspect]:
    """Return the disputed examples, the surest first. An author's texts stay in one fold."""
    if len(examples) < FEWEST_EXAMPLES:
        raise TooLittleData("examples", needed=FEWEST_EXAMPLES, found=len(examples))
    folds = group_numbers(examples) % FOLDS
    if not folds.any():
        raise TooLittleData("authors")
    scores = np.zeros((len(examples), len(task.keys)))
    for fold in np.unique(folds).tolist():
        progress(Progress("training", fold, FOLDS))
        rest = [examples[row] for row in np.flatnonzero(folds != fold).tolist()]
        model = Classifier(task, [(1, fit_quick_heads(Run(task, rest, cache=cache)))])
        held = [examples[row] for row in np.flatnonzero(folds == fold).tolist()]
        scores[folds == fold] = model.predict_proba(texts_of(held), cache)

    present, known = task.truth(examples)
    proposed = ~present & known & (scores >= CONFIDENT)
    # Judged against the label's usual score, or every use of a hard label would be doubted.
    usual = (scores * present).sum(axis=0) / np.maximum(present.sum(axis=0), 1)
    doubt = 1 - scores / np.maximum(usual, 1e-9)
    doubted = present & (doubt >= CONFIDENT) & (present.sum(axis=0) >= FEWEST_TO_DOUBT)
    confidence = np.maximum(scores * proposed, doubt * doubted).max(axis=1)
    keys = np.array(task.keys)
    return [
        Suspect(
            row, keys[doubted[row]].tolist(), keys[proposed[row]].tolist(), float(confidence[row])
        )
        for row in np.argsort(-confidence, kind="stable").tolist()
        if confidence[row] > 0
    ]
