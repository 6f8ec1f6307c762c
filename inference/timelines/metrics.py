"""The measures of eRisk and MentalRiskES, as MentalRiskES's evaluation script defines them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from inference.classifiers.decisions import micro_f1, sigmoid
from inference.timelines.messages import first_alarm

PENALTY_RATE = 0.0326  # Its `p` for depression in 2023.
ERDE_DEADLINES = (5, 30)
RANKED = (5, 10, 20, 30)
RANKED_AT_ROUNDS = (1, 5, 30)


def class_f1(truth: np.ndarray, chosen: np.ndarray) -> float:
    return micro_f1(truth, chosen, np.ones_like(truth))


def macro_f1(truth: np.ndarray, chosen: np.ndarray) -> float:
    return (class_f1(truth, chosen) + class_f1(~truth, ~chosen)) / 2


def alarm_figures(positives: Sequence[bool], alarms: Sequence[int | None]) -> dict[str, Any]:
    """`alarms` holds the number of messages read at each subject's first alarm."""
    truth, rounds = np.array(positives, bool), np.array([alarm or 0 for alarm in alarms])
    raised = rounds > 0
    found = rounds[truth & raised]
    errors = (truth & ~raised).sum() + (~truth & raised).sum() * truth.mean()
    penalties = 2 * sigmoid(PENALTY_RATE * (found - 1)) - 1
    speed = float(1 - np.median(penalties)) if len(found) else 0.0
    return {
        "accuracy": float((truth == raised).mean()),
        "macro_f1": macro_f1(truth, raised),
        "latency_tp": float(np.median(found)) if len(found) else None,
        "speed": speed,
        "latency_weighted_f1": class_f1(truth, raised) * speed,
    } | {
        f"erde_{deadline}": float((errors + sigmoid(found - deadline).sum()) / len(truth))
        for deadline in ERDE_DEADLINES
    }


def early_figures(positives: Sequence[bool], curves: Sequence[np.ndarray]) -> dict[str, Any]:
    """A subject whose messages have run out keeps their last score in the rankings."""
    truth, rankings = np.array(positives, bool), {}
    for number in RANKED_AT_ROUNDS:
        ranked = truth[np.argsort([-curve[:number][-1] for curve in curves], kind="stable")]
        rankings[str(number)] = {str(top): float(ranked[:top].sum() / top) for top in RANKED}
    return alarm_figures(positives, list(map(first_alarm, curves))) | {"precision_at": rankings}
