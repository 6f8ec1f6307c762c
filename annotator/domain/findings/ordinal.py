"""How far raters agree on an ordered scale."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import krippendorff
import numpy as np
from scipy.special import fdtri
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.oneway import anova_generic

from annotator.domain.findings.results import ScaleAgreement
from annotator.domain.studies.scales import Scale


def scale_agreement(scale: Scale, ratings: Iterable[Sequence[int]]) -> ScaleAgreement:
    """Each unit's ratings come in the order of their raters."""
    units = [own for own in ratings if len(own) > 1]
    pairs = np.array([pair for own in units for pair in combinations(own, 2)]).reshape(-1, 2)
    result = ScaleAgreement(
        units=len(units),
        alpha_ordinal=None,
        weighted_kappa=None,
        icc=None,
        icc_interval=None,
        within_tolerance=float((np.ptp(pairs, axis=1) <= scale.tolerance).mean())
        if units
        else None,
    )
    if len(units) < 2 or not np.ptp(pairs):
        return result
    counts = np.array([[own.count(value) for value in scale.values] for own in units])
    table = np.zeros((len(scale.values), len(scale.values)))
    np.add.at(table, tuple((pairs.T - scale.low) // scale.step), 1)
    result["alpha_ordinal"] = float(
        krippendorff.alpha(value_counts=counts, level_of_measurement="ordinal")
    )
    with np.errstate(all="ignore"):  # It also works out test statistics that may be undefined.
        result["weighted_kappa"] = float(cohens_kappa(table, wt="quadratic").kappa)
    result["icc"], *bounds = _one_way_icc(counts, np.array(scale.values))
    result["icc_interval"] = bounds
    return result


def _one_way_icc(counts: np.ndarray, values: np.ndarray) -> list[float]:
    """ICC(1,1) of Shrout and Fleiss (1979), since raters vary from post to post, and its interval."""
    sizes = counts.sum(axis=1)
    means = counts @ values / sizes
    variances = (counts * (values - means[:, None]) ** 2).sum(axis=1) / (sizes - 1)
    if not variances.any():
        return [1, 1, 1]
    ratio = anova_generic(means, variances, sizes, use_var="equal").statistic
    between, within = len(sizes) - 1, sizes.sum() - len(sizes)
    raters = (sizes.sum() - (sizes**2).sum() / sizes.sum()) / between
    ratios = (ratio, ratio / fdtri(between, within, 0.975), ratio * fdtri(within, between, 0.975))
    return [float((one - 1) / (one + raters - 1)) for one in ratios]
