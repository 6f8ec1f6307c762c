"""How good a model is. Results hold plain numbers and strings, so they can be stored as JSON."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NotRequired, TypedDict, cast

import numpy as np
from scipy import sparse

from inference.classifiers.task import Example, Task, group_numbers, parent_of

RESAMPLES = 1000
CALIBRATION_BINS = 10
LISTED = 20
MEASURES = ("precision", "recall", "f1")

Labellings = Sequence[Sequence[str]]


class Measures(TypedDict):
    """Each interval is 95%, from resampling groups."""

    support: int
    predicted: int
    precision: float
    precision_interval: list[float]
    recall: float
    recall_interval: list[float]
    f1: float
    f1_interval: list[float]


class Confusion(TypedDict):
    label: str
    taken_for: str
    count: int


class Calibration(TypedDict):
    error: float
    bins: list[dict[str, float]]


class WrongDecision(TypedDict):
    row: NotRequired[int]  # The example's position, which a study turns into its item and unit.
    item: NotRequired[int]
    unit: NotRequired[int]
    missed: list[str]
    extra: list[str]
    confidence: float


class Evaluation(TypedDict):
    texts: int
    groups: int
    micro_f1: float
    macro_f1: float  # Over the labels that were present or predicted.
    exact_match: float
    overall: Measures
    parents: Measures
    children: Measures | None  # None for a flat task.
    labels: dict[str, Measures]
    confusions: list[Confusion]
    calibration: Calibration
    worst_errors: list[WrongDecision]
    early: NotRequired[dict[str, object]]  # For timelines.


class Comparison(TypedDict):
    first: float
    second: float
    difference: float
    interval: list[float]
    verdict: str
    texts: int
    fixed: int
    broken: int
    labels: dict[str, dict[str, float]]


def evaluate(
    task: Task, examples: Sequence[Example], scores: np.ndarray, predicted: Labellings
) -> Evaluation:
    """Judge scores (a column for each of the task's keys) and the labels decided from them."""
    present, known = task.truth(examples)
    chosen = task.matrix([set(keys) for keys in predicted]) & known
    counts, resampled = _counts(present, chosen, group_numbers(examples))

    def figures(columns: Sequence[int]) -> Measures:
        return _figures(counts[:, columns].sum(axis=-1), resampled[..., columns].sum(axis=-1))

    labels = {key: figures([column]) for column, key in enumerate(task.keys)}
    children = [column for column, key in enumerate(task.keys) if parent_of(key)]
    overall = figures(range(len(task.keys)))
    seen = [label["f1"] for label in labels.values() if label["support"] or label["predicted"]]
    return {
        "texts": len(examples),
        "groups": len(set(group_numbers(examples))),
        "micro_f1": overall["f1"],
        "macro_f1": float(np.mean(seen)) if seen else 0.0,
        "exact_match": float((present == chosen).all(axis=1).sum() / max(len(examples), 1)),
        "overall": overall,
        "parents": figures(task.families[-1]),
        "children": figures(children) if children else None,
        "labels": labels,
        "confusions": _confusions(task, present, chosen),
        "calibration": _calibration(present[known], scores[known]),
        "worst_errors": _worst_errors(task, present, chosen, scores),
    }


def compare(
    task: Task, examples: Sequence[Example], first: Labellings, second: Labellings
) -> Comparison:
    """Compare micro-F1 on the same texts, resampling the same groups for both models.

    `difference` is second minus first. `verdict` on the second is "better" or "worse" when the
    95% interval leaves out zero, else "unclear".
    """
    present, known = task.truth(examples)
    groups = group_numbers(examples)
    choices = [task.matrix([set(keys) for keys in side]) & known for side in (first, second)]
    counts, resampled = zip(*(_counts(present, chosen, groups) for chosen in choices), strict=True)
    before, after = (float(_measures(side.sum(axis=-1))[2]) for side in counts)
    draws = [_measures(side.sum(axis=-1))[2] for side in resampled]
    low, high = _interval(draws[1] - draws[0])
    right_before, right_after = ((chosen == present).all(axis=1) for chosen in choices)
    by_label = zip(task.keys, *(_measures(side)[2].tolist() for side in counts), strict=True)
    # One author resampled is always the same author, which would look like certainty.
    is_clear = len(set(groups)) > 1 and (low > 0 or high < 0)
    return {
        "first": before,
        "second": after,
        "difference": after - before,
        "interval": [low, high],
        "verdict": ("better" if low > 0 else "worse") if is_clear else "unclear",
        "texts": len(examples),
        "fixed": int((right_after & ~right_before).sum()),
        "broken": int((right_before & ~right_after).sum()),
        "labels": {key: {"first": one, "second": other} for key, one, other in by_label},
    }


def _counts(
    present: np.ndarray, chosen: np.ndarray, groups: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return (correct, chosen, present) by label, then the same for each resample of groups."""
    rows = np.hstack([present & chosen, chosen, present]).astype(np.float32)
    count = len(set(groups))
    membership = (np.ones(len(groups), np.float32), (groups, np.arange(len(groups))))
    by_group = sparse.csr_array(membership, shape=(count, len(groups))) @ rows
    random = np.random.default_rng(0)
    draws = (random.integers(max(count, 1), size=count) for _ in range(RESAMPLES))
    resampled = [np.bincount(draw, minlength=count).astype(np.float32) @ by_group for draw in draws]
    totals = rows.sum(axis=0, dtype=float).reshape(3, -1)
    return totals, np.array(resampled, float).reshape(RESAMPLES, 3, -1).swapaxes(0, 1)


def _measures(counts: np.ndarray) -> np.ndarray:
    correct, chosen, present = counts
    return correct / np.maximum([chosen, present, (chosen + present) / 2], 0.5)


def _interval(draws: np.ndarray) -> list[float]:
    return np.percentile(draws, [2.5, 97.5]).tolist() if len(draws) else [0.0, 1.0]


def _figures(counts: np.ndarray, resampled: np.ndarray) -> Measures:
    figures: dict[str, object] = {"support": int(counts[2]), "predicted": int(counts[1])}
    # A resample that misses a rare label says nothing about it.
    defined = (resampled[1] > 0, resampled[2] > 0, resampled[1] + resampled[2] > 0)
    for name, value, draws, kept in zip(
        MEASURES, _measures(counts), _measures(resampled), defined, strict=True
    ):
        figures |= {name: float(value), f"{name}_interval": _interval(draws[kept])}
    return cast(Measures, figures)


def _confusions(task: Task, present: np.ndarray, chosen: np.ndarray) -> list[Confusion]:
    """Count the labels that were missed in favour of a sibling, commonest first."""
    pairs: Counter[tuple[str, str]] = Counter()
    for family in task.families.values():
        keys = np.array(task.keys, object)[family]
        for truth, guess in zip(present[:, family], chosen[:, family], strict=True):
            pairs.update(product(keys[truth & ~guess], keys[guess & ~truth]))
    return [
        {"label": label, "taken_for": other, "count": count}
        for (label, other), count in pairs.most_common(LISTED)
    ]


def _calibration(present: np.ndarray, scores: np.ndarray) -> Calibration:
    """Among scores near 0.8, is the label there 80% of the time? `error` is the mean gap."""
    places = np.minimum(scores * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    bins = [
        {
            "low": place / CALIBRATION_BINS,
            "high": (place + 1) / CALIBRATION_BINS,
            "count": int((places == place).sum()),
            "score": float(scores[places == place].mean()),
            "observed": float(present[places == place].mean()),
        }
        for place in np.unique(places).tolist()
    ]
    gaps = sum(entry["count"] * abs(entry["score"] - entry["observed"]) for entry in bins)
    return {"error": gaps / max(len(scores), 1), "bins": bins}


def _worst_errors(
    task: Task, present: np.ndarray, chosen: np.ndarray, scores: np.ndarray
) -> list[WrongDecision]:
    """The wrong decisions that the model was surest of."""
    confidence = (np.abs(scores - present) * (present != chosen)).max(axis=1)
    keys = np.array(task.keys)
    return [
        {
            "row": row,
            "missed": keys[present[row] & ~chosen[row]].tolist(),
            "extra": keys[chosen[row] & ~present[row]].tolist(),
            "confidence": float(confidence[row]),
        }
        for row in np.argsort(-confidence, kind="stable")[:LISTED].tolist()
        if confidence[row] > 0
    ]
