"""What the findings are, as they are stored. Reading them needs no library of statistics."""

import math
from typing import Literal, TypedDict

FEWEST_AUTHORS = 5  # A group with fewer is withheld.
SIGNIFICANCE = 0.05
USUAL_MARGIN = 0.03


class Interval(TypedDict):
    share: float
    low: float
    high: float


class Prevalence(TypedDict):
    key: str
    count: int
    asked: int  # Posts whose raters had the label to choose.
    posts: Interval
    authors: Interval


class Group(TypedDict):
    value: str
    posts: int
    authors: int
    members: list[str]  # The digests of a variable's values, or a period's first and last day.


class Contrast(TypedDict):
    key: str
    shares: list[Interval | None]  # For each group; None where withheld.
    effect: float | None  # Cramér's V.
    difference: Interval | None  # The last group less the first: for two groups, and for time.
    p: float | None  # After Holm's correction.


class Comparison(TypedDict):
    kind: Literal["variable", "language", "time"]
    name: str
    groups: list[Group]
    left_out: int  # Posts with no value, or in a withheld group.
    contrasts: list[Contrast]


class Links(TypedDict):
    stages: list[list[str]]  # Events, beliefs and consequences; or one list of any labels.
    together: dict[str, dict[str, int]]  # Posts that have both. A label with itself: all its posts.
    chained: int  # Posts whose chains were recorded.


class Findings(TypedDict):
    posts: int
    authors: int
    corpus: int
    prevalence: list[Prevalence]
    comparisons: list[Comparison]
    links: Links | None


class Corrected(TypedDict):
    key: str
    corrected: Interval
    sample: Interval  # From the labelled sample alone.
    model: float  # The share that the model labels so, uncorrected.


class Estimate(TypedDict):
    posts: int
    authors: int
    sampled: int
    labels: list[Corrected]
    comparisons: list[Comparison]


class ScaleAgreement(TypedDict):
    units: int
    alpha_ordinal: float | None
    weighted_kappa: float | None  # Cohen's, with quadratic weights, over every pair of ratings.
    icc: float | None
    icc_interval: list[float] | None
    within_tolerance: float | None  # The share of pairs.


class Coefficient(TypedDict):
    value: float | None
    low: float | None
    high: float | None
    why_undefined: str


class Agreed(TypedDict):
    items: int
    units: int
    uses: int
    alpha_nominal: Coefficient
    alpha_masi: Coefficient
    fleiss: Coefficient
    raw: Coefficient
    positive: Coefficient


class AgreementFigures(TypedDict):
    """The part of a count of agreement that reports and programs read."""

    scopes: dict[str, Agreed]  # Overall, by level of the scheme, on chains, and by condition.
    labels: dict[str, Agreed]
    scales: dict[str, ScaleAgreement]


def more_labels_needed(estimate: Estimate, margin: float) -> int:
    """For every interval to be within ± `margin`. Its square goes with 1/n − 1/N."""
    sampled, posts = estimate["sampled"], estimate["posts"]
    bounds = [row["corrected"] for row in estimate["labels"]]
    widest = max(((one["high"] - one["low"]) / 2 for one in bounds), default=0)
    if widest <= margin:
        return 0
    return math.ceil(1 / ((margin / widest) ** 2 * (1 / sampled - 1 / posts) + 1 / posts)) - sampled
