"""Thresholds for a model whose misses cost far more than its false alarms."""

from dataclasses import replace
from typing import Any

import numpy as np

from inference.classifiers.classifier import Classifier
from inference.classifiers.task import Run, group_numbers, texts_of

RECALLS = (0.8, 0.9, 0.95, 0.98)
DOUBT = 0.1  # The chance that the true recall at a threshold is below the one asked for.
FOLDS = 5
FEWEST_POSITIVES = 20

# Measured on the training file of the Weibo suicide-risk data, where half the posts are `high`.
STARTER_TABLE = [
    {"target": 0.8, "threshold": 0.317, "recall": 0.8, "precision": 0.67},
    {"target": 0.9, "threshold": 0.151, "recall": 0.9, "precision": 0.61},
    {"target": 0.95, "threshold": 0.076, "recall": 0.95, "precision": 0.57},
    {"target": 0.98, "threshold": 0.016, "recall": 0.98, "precision": 0.52},
]


def recall_table(scores: np.ndarray, truth: np.ndarray) -> list[dict[str, Any]]:
    """The sample's own quantile would fall short on new posts every second time, so go lower."""
    from scipy.stats import binom

    positives = np.sort(scores[truth])
    if len(positives) < FEWEST_POSITIVES:
        return []
    table = []
    for target in RECALLS:
        missed = max(int(binom.ppf(DOUBT, len(positives), 1 - target)) - 1, 0)
        threshold = float(positives[missed])
        table.append(
            {
                "target": target,
                "threshold": threshold,
                "recall": 1 - (missed + 1) / (len(positives) + 1),
                "precision": float(truth[scores >= threshold].mean()),
            }
        )
    return table


def measured_recalls(run: Run, classifier: Classifier, *, refits: bool) -> list[dict[str, Any]]:
    """Judge on texts that the model never saw: validation and, if it `refits` quickly, all."""
    from inference.classifiers.recipes.quick import fit_quick_heads

    parts = [(classifier, run.validation)]
    folds = group_numbers(run.training) % FOLDS
    for fold in range(FOLDS if refits and len(run.training) >= FEWEST_POSITIVES else 0):
        kept, held = (
            [run.training[row] for row in np.flatnonzero(side).tolist()]
            for side in (folds != fold, folds == fold)
        )
        if kept:
            parts.append(
                (Classifier(run.task, [(1.0, fit_quick_heads(replace(run, training=kept)))]), held)
            )
    column = run.task.keys.index(run.task.urgent_key)
    scores = [model.predict_proba(texts_of(part), run.cache)[:, column] for model, part in parts]
    truth = [run.task.truth(part)[0][:, column] for _, part in parts]
    return recall_table(np.concatenate(scores), np.concatenate(truth))


def sound_recalls(table: Any) -> list[dict[str, float]]:
    """What an imported model says of itself, or nothing if that is not such a table."""
    try:
        rows = [{name: float(row[name]) for name in STARTER_TABLE[0]} for row in table]
    except LookupError, TypeError, ValueError:
        return []
    return rows if all(0 <= value <= 1 for row in rows for value in row.values()) else []
