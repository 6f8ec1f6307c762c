"""From a model's raw output to probabilities, and from probabilities to labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inference.classifiers.task import Example, Task

DEFAULT_THRESHOLD = 0.4
THRESHOLDS = np.linspace(0.15, 0.7, 23)
FEWEST_FOR_TUNING = 50


class Rule(NamedTuple):
    """How several labels are chosen. A single-choice task takes the likeliest and ignores it."""

    threshold: float = DEFAULT_THRESHOLD
    never_empty: bool = False
    sure_child: float = 0  # A child with less than this share of its parent's score is not named.


def sigmoid(odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(odds.astype(float), -40, 40)))


def probabilities(task: Task, logits: np.ndarray) -> np.ndarray:
    """Multiply log-odds given the parent down the tree, so that no child outscores its parent."""
    scores = sigmoid(logits)
    for parent, children in task.families.items():
        if not task.multiple:
            scores[:, children] /= scores[:, children].sum(axis=1, keepdims=True)
        if parent >= 0:
            scores[:, children] *= scores[:, [parent]]
    return scores


def choose(task: Task, scores: np.ndarray, rule: Rule) -> np.ndarray:
    """Return booleans shaped like `scores`. A child is chosen only under a chosen parent."""
    chosen = np.zeros(scores.shape, bool)
    for parent, children in task.families.items():
        family = scores[:, children]
        picks = np.arange(len(children)) == family.argmax(axis=1, keepdims=True)
        if task.multiple:
            if parent < 0:
                picks &= rule.never_empty
            else:  # Name the likeliest child, unless the parent more likely stands alone.
                picks &= family.sum(axis=1, keepdims=True) >= scores[:, [parent]] / 2
            picks |= family >= rule.threshold
            if parent >= 0:
                picks &= family >= rule.sure_child * scores[:, [parent]]
        chosen[:, children] = picks if parent < 0 else picks & chosen[:, [parent]]
    return chosen


def micro_f1(present: np.ndarray, chosen: np.ndarray, known: np.ndarray) -> float:
    return float(2 * (present & chosen).sum() / max(present.sum() + (chosen & known).sum(), 1))


def tuned_rule(
    task: Task, training: Sequence[Example], validation: Sequence[Example], scores: np.ndarray
) -> Rule:
    """Pick one threshold for all labels: rare ones have too few examples for one each."""
    unlabelled = sum(not example.labels for example in training)
    never_empty = len(training) >= FEWEST_FOR_TUNING and unlabelled <= 0.05 * len(training)
    if len(validation) < FEWEST_FOR_TUNING or not task.multiple:
        return Rule(never_empty=never_empty)
    present, known = task.truth(validation)
    f1 = np.array(
        [micro_f1(present, choose(task, scores, Rule(t, never_empty)), known) for t in THRESHOLDS]
    )
    # The curve's highest point is mostly noise, so average the thresholds that come close to it.
    closeness = np.exp((f1 - f1.max()) / 0.005)
    return Rule(round(float(np.average(THRESHOLDS, weights=closeness)), 3), never_empty)
