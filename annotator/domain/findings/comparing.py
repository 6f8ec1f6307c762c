"""Comparing labels' shares between groups and over time."""

from collections.abc import Callable, Sequence
from datetime import date
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from statsmodels.stats.contingency_tables import Table
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from annotator.domain.findings.results import (
    FEWEST_AUTHORS,
    Comparison,
    Contrast,
    Group,
    Interval,
)
from annotator.domain.findings.shares import Share

MOST_GROUPS = 50
MOST_UNBANDED = 20
# The longest span of days for each of pandas' periods.
PERIODS = {"D": 14, "W": 84, "M": 550, "Q": 1830, "Y": np.inf}

# A label's share among some rows, or None if it must be withheld.
Measure = Callable[[str, NDArray], Share | None]


class Part(NamedTuple):
    value: str
    rows: NDArray
    members: list[str]
    place: int = 0  # A period's distance from the first.


class Grouping(NamedTuple):
    kind: Literal["variable", "language", "time"]
    name: str
    parts: list[Part]


def parts_by_value(digests: Sequence[str | None], values: dict[str, str]) -> list[Part]:
    """A group for each value. Many numbers, such as ages, are cut at their quartiles."""
    coded = pd.Series(digests, dtype=object)
    cells = coded.map(values).replace("", None).dropna()
    numbers = pd.to_numeric(cells, errors="coerce").replace([np.inf, -np.inf], np.nan)
    order = numbers if numbers.notna().all() else cells
    if order is numbers and numbers.nunique() > MOST_UNBANDED:
        edges = np.unique(numbers.quantile([0.25, 0.5, 0.75], interpolation="lower"))
        bands = [
            f"≤ {edges[0]:g}",
            *(f"> {a:g}, ≤ {b:g}" for a, b in pairwise(edges)),
            f"> {edges[-1]:g}",
        ]
        cells = pd.cut(numbers, [-np.inf, *edges, np.inf], labels=bands).astype(str)
    found = sorted(cells.groupby(cells).groups.items(), key=lambda group: order[group[1][0]])
    return [Part(str(value), rows.to_numpy(), sorted(set(coded[rows]))) for value, rows in found]


def parts_by_period(days: Sequence[date | None]) -> list[Part]:
    dated = pd.Series(np.array(days, "datetime64[D]")).dropna()
    if dated.empty:
        return []
    span = (dated.max() - dated.min()).days
    unit = next(unit for unit, longest in PERIODS.items() if span <= longest)
    periods = dated.dt.to_period(unit)
    return [
        Part(
            str(period).partition("/")[0],
            rows.to_numpy(),
            [str(period.asfreq("D", end)) for end in ("start", "end")],
            period.ordinal,
        )
        for period, rows in periods.groupby(periods).groups.items()
    ]


def compare(
    grouping: Grouping, keys: Sequence[str], author: NDArray, measure: Measure
) -> Comparison:
    sizes = {part.value: len(np.unique(author[part.rows])) for part in grouping.parts}
    largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:MOST_GROUPS]
    parts = [
        part
        for part in grouping.parts
        if part.value in largest and sizes[part.value] >= FEWEST_AUTHORS
    ]
    places = [part.place for part in parts] if grouping.kind == "time" else None
    contrasts = [contrast(key, [measure(key, part.rows) for part in parts], places) for key in keys]
    if tested := [row for row in contrasts if row["p"] is not None]:
        adjusted = multipletests([row["p"] for row in tested], method="holm")[1]
        for row, p in zip(tested, adjusted, strict=True):
            row["p"] = float(p)
    return Comparison(
        kind=grouping.kind,
        name=grouping.name,
        groups=[
            Group(
                value=part.value,
                posts=len(part.rows),
                authors=sizes[part.value],
                members=part.members,
            )
            for part in parts
        ],
        left_out=len(author) - sum(len(part.rows) for part in parts),
        contrasts=contrasts,
    )


def contrast(key: str, shares: Sequence[Share | None], places: Sequence[int] | None) -> Contrast:
    """Pearson's test, or with `places` a test for trend, on effective counts (Rao and Scott 1992)."""
    result = Contrast(
        key=key,
        shares=[share.interval if share else None for share in shares],
        effect=None,
        difference=None,
        p=None,
    )
    usable = {at: one for at, one in enumerate(shares) if one and np.isfinite(one.effective)}
    if len(usable) < 2:
        return result
    value, size = np.array(list(usable.values())).T
    if len(usable) == len(shares) == 2 or places:
        counts = (value[-1] * size[-1], size[-1], value[0] * size[0], size[0])
        low, high = confint_proportions_2indep(*counts, method="newcomb")
        result["difference"] = Interval(
            share=float(value[-1] - value[0]), low=float(low), high=float(high)
        )
    table = Table(np.column_stack([value * size, (1 - value) * size]), shift_zeros=False)
    if value.min() == 1 or value.max() == 0:
        return result
    pearson = table.test_nominal_association()
    result["effect"] = float(np.sqrt(pearson.statistic / size.sum()))
    # With fewer expected than this, the tests' p is too often small (after Cochran 1954).
    if places and table.table.sum(axis=0).min() >= 5:
        scores = np.array([places[at] - places[0] for at in usable])
        result["p"] = float(table.test_ordinal_association(scores).pvalue)
    elif not places and table.fittedvalues.min() >= 1:
        result["p"] = float(pearson.pvalue)
    return result
