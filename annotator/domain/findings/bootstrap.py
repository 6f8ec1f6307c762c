"""Intervals by resampling whole items, since the sentences of a post are not independent."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

DRAWS = 1000
FEWEST_ITEMS = 5  # Below this an interval says nothing.
_CELLS_AT_ONCE = 4_000_000

Floats = NDArray[np.float64]


class Figure(NamedTuple):
    value: float | None
    low: float | None = None  # The 95% percentile interval.
    high: float | None = None
    why_undefined: str = ""


def resampled_totals(item: NDArray, kind: NDArray, features: sparse.sparray) -> Floats:
    """Sum each feature over the rows: column 0 as observed, then a column for each draw.

    Row r belongs to `item[r]` and has the features in column `kind[r]`. The seed is fixed, so the
    same answers always give the same interval.
    """
    items, position = np.unique(item, return_inverse=True)
    counts = sparse.csc_array(
        (np.ones(len(item)), (kind, position)), shape=(features.shape[1], len(items))
    )
    totals = [features @ (counts @ np.ones((len(items), 1)))]
    if len(items) >= FEWEST_ITEMS:
        random = np.random.default_rng(0)
        step = max(1, _CELLS_AT_ONCE // max(counts.shape))
        for done in range(0, DRAWS, step):
            draws = min(step, DRAWS - done)
            picks = random.integers(len(items), size=(draws, len(items)))
            picks += np.arange(draws)[:, None] * len(items)
            weights = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
            totals.append(features @ (counts @ weights.T.astype(float, order="C")))
    return np.hstack(totals)


def ratio(above: Floats, below: Floats) -> Floats:
    """Divide, giving NaN where there is nothing to divide by."""
    return np.divide(above, below, out=np.full(len(above), np.nan), where=below > 1e-12)


def figure(values: Floats, why_undefined: str) -> Figure:
    """Sum up a statistic that was worked out for each column of `resampled_totals`."""
    if np.isnan(values[0]):
        return Figure(None, why_undefined=why_undefined)
    draws = np.sort(values[1:][~np.isnan(values[1:])])
    if len(draws) < DRAWS / 2:
        return Figure(float(values[0]))
    tail = len(draws) // 40
    return Figure(float(values[0]), float(draws[tail]), float(draws[-1 - tail]))


def rate(item: NDArray, above: NDArray, below: NDArray, why_undefined: str) -> Figure:
    """Return sum(above) / sum(below), such as seconds per sentence, with its interval."""
    features = sparse.csr_array(np.array([above, below], dtype=float))
    return figure(ratio(*resampled_totals(item, np.arange(len(item)), features)), why_undefined)
