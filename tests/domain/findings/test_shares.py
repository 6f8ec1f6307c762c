import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score
from statsmodels.regression.linear_model import OLS

from annotator.domain.findings.comparing import contrast, parts_by_period, parts_by_value
from annotator.domain.findings.ordinal import scale_agreement
from annotator.domain.findings.results import more_labels_needed
from annotator.domain.findings.shares import Share, clustered_share, corrected_share
from annotator.domain.studies.scales import Scale

STUDIES = 1000


def simulated(random, authors):
    """Authors of uneven output, each with a rate of their own around 0.3."""
    author = np.repeat(np.arange(authors), random.geometric(0.25, authors))
    return random.random(len(author)) < random.beta(0.9, 2.1, authors)[author], author


def covers(share, truth):
    return share.interval["low"] <= truth <= share.interval["high"]


@pytest.mark.parametrize(
    ("count", "posts", "bounds"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611))]
)
def test_unclustered_intervals_are_those_of_newcombe_1998(count, posts, bounds):
    interval = clustered_share(np.arange(posts) < count, np.arange(posts)).interval
    assert (interval["low"], interval["high"]) == pytest.approx(bounds, abs=5e-5)


def test_clustered_intervals_match_a_cluster_robust_regression():
    has, author = simulated(np.random.default_rng(0), 2000)
    fit = OLS(has * 1.0, np.ones(len(has))).fit(cov_type="cluster", cov_kwds={"groups": author})
    interval = clustered_share(has, author).interval
    assert [interval["low"], interval["high"]] == pytest.approx(fit.conf_int()[0], abs=5e-4)


def test_intervals_cover_the_truth_with_clustered_authors():
    random = np.random.default_rng(1)
    covered = [covers(clustered_share(*simulated(random, 100)), 0.3) for _ in range(STUDIES)]
    assert 0.93 <= np.mean(covered) <= 0.97


def test_corrected_intervals_cover_the_truth_with_a_biased_model():
    random, covered, bias = np.random.default_rng(2), [], []
    for _ in range(STUDIES):
        has, author = simulated(random, 1000)
        score = 1 / (
            1
            + np.exp(
                0.5 - 3 * has - random.normal(size=1000)[author] - random.normal(size=len(has))
            )
        )
        rows = random.choice(len(has), 300, replace=False)
        weight = np.full(300, len(has) / 300)
        share = corrected_share(has[rows], score[rows], weight, author[rows], score.mean())
        covered.append(covers(share, has.mean()))
        bias.append(score.mean() - has.mean())
    assert np.mean(bias) > 0.2
    assert 0.93 <= np.mean(covered) <= 0.97


def test_groups_that_do_not_differ_seldom_seem_to():
    random = np.random.default_rng(3)
    tests = [
        contrast("a", [clustered_share(*simulated(random, size)) for size in (30, 80)], None)
        for _ in range(300)
    ]
    assert 0.02 <= np.mean([one["p"] < 0.05 for one in tests]) <= 0.08


def test_a_difference_is_that_of_newcombe_1998():
    difference = contrast("a", [Share(48 / 80, 80), Share(56 / 70, 70)], None)["difference"]
    assert difference == pytest.approx({"share": 0.2, "low": 0.0524, "high": 0.3339}, abs=5e-5)


def test_halving_the_margin_takes_four_times_the_labels_but_never_more_than_there_are():
    labels = [{"corrected": {"low": 0.2, "high": 0.3}}]
    assert more_labels_needed({"sampled": 300, "posts": 10**9, "labels": labels}, 0.025) == 900
    assert more_labels_needed({"sampled": 300, "posts": 400, "labels": labels}, 0.0001) == 100


def test_many_numbers_are_banded_and_dates_fall_into_periods():
    ages = {str(age): str(age) for age in range(5, 45)}
    parts = parts_by_value([*ages, None], ages)
    assert [part.value for part in parts] == ["≤ 14", "> 14, ≤ 24", "> 24, ≤ 34", "> 34"]
    assert [len(part.rows) for part in parts] == [10] * 4
    [first, last] = parts_by_period(["2024-01-31", None, "2024-06-01"])
    assert (first.members, last.place - first.place) == (["2024-01-01", "2024-01-31"], 5)


def test_icc_is_that_of_shrout_and_fleiss_1979():
    ratings = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    figures = scale_agreement(Scale(1, 10), ratings)
    assert [figures["icc"], *figures["icc_interval"]] == pytest.approx(
        [0.17, -0.13, 0.72], abs=0.005
    )


def test_ordinal_alpha_is_that_of_krippendorff_2011():
    units = "111 2232 3333 3333 2222 1234 4444 1121 2222 555 11 3"
    figures = scale_agreement(Scale(1, 5), [list(map(int, unit)) for unit in units.split()])
    assert figures["alpha_ordinal"] == pytest.approx(0.815, abs=5e-4)


def test_weighted_kappa_matches_scikit_learn():
    first, second = np.random.default_rng(4).integers(3, size=(2, 50))
    figures = scale_agreement(
        Scale(0, 40, 10, 10), (10 * np.array([first, first + second]).T).tolist()
    )
    expected = cohen_kappa_score(first, first + second, labels=range(5), weights="quadratic")
    assert figures["weighted_kappa"] == pytest.approx(expected)
    assert figures["within_tolerance"] == np.mean(second <= 1)
