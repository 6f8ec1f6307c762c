"""Shares with 95% intervals, where one author's posts are alike.

Each is a Wilson interval on an effective number of posts (Korn and Graubard 1998).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit
from statsmodels.regression.linear_model import WLS
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.sandwich_covariance import S_crosssection

from annotator.domain.findings.results import Interval


class Share(NamedTuple):
    value: float
    effective: float  # So many independent posts would be as precise.

    @property
    def interval(self) -> Interval:
        if np.isinf(self.effective):
            return Interval(share=self.value, low=self.value, high=self.value)
        low, high = proportion_confint(self.value * self.effective, self.effective, method="wilson")
        return Interval(
            share=self.value, low=min(float(low), self.value), high=max(float(high), self.value)
        )


def clustered_share(has: NDArray[np.bool_], author: NDArray) -> Share:
    """Never more precise than if every post had an author of its own."""
    share, posts = float(has.mean()), len(has)
    variance = _variance_by_author((has - share) / posts, author)
    if variance < 1e-15:  # Nothing shows how alike an author's posts are, so assume wholly.
        return Share(share, _kish(np.unique(author, return_counts=True)[1]))
    design_effect = max(1, variance * (posts - 1) / (share * (1 - share)))
    return Share(share, posts / design_effect * _allowance_for_few(author))


def corrected_share(
    has: NDArray[np.bool_], score: NDArray, weight: NDArray, author: NDArray, mean_score: float
) -> Share:
    """The share in a corpus, from a model's mean score on all of it and a labelled random sample.

    Prediction-powered inference with a tuned weight on the model (Angelopoulos, Duchi and Zrnic
    2023) is a regression on the score, read at the corpus's mean. Each sampled post stands for
    `weight` posts. A score that never varies leaves the sample's own share.
    """
    columns = [np.ones(len(has))] + [score - mean_score] * bool(np.ptp(score) > 1e-9)
    fit = WLS(has.astype(float), np.column_stack(columns), weight).fit()
    share = float(np.clip(fit.params[0], 0, 1))
    spread = (
        np.sqrt(weight * (weight - 1)) / weight.sum()
    )  # A post that stands alone adds no error.
    if not spread.any():
        return Share(float(has.mean()), np.inf)
    if share in (0, 1) or has.all() or not has.any():
        sizes = np.bincount(np.unique(author, return_inverse=True)[1], weight)
        return Share(float(np.average(has, weights=weight)), _kish(sizes[sizes > 0]))
    # One more error than was seen, or a model that happened to make none would look perfect.
    variance = _variance_by_author(fit.resid * spread, author) + (spread**2).mean()
    return Share(share, share * (1 - share) / variance * _allowance_for_few(author))


def _variance_by_author(influence: NDArray, author: NDArray) -> float:
    authors, number = np.unique(author, return_inverse=True)
    return S_crosssection(influence, number).item() * len(authors) / max(len(authors) - 1, 1)


def _allowance_for_few(author: NDArray) -> float:
    """The variance is itself uncertain when authors are few."""
    posts, authors = len(author), len(np.unique(author))
    return float(stdtrit(posts - 1, 0.975) / stdtrit(max(authors - 1, 1), 0.975)) ** 2


def _kish(sizes: NDArray) -> float:
    return float(sizes.sum() ** 2 / (sizes**2).sum())
