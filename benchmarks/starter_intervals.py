"""A figure with its 95% bootstrap interval."""

import numpy as np

RESAMPLES = 1000


def with_interval(statistic, *columns):
    """Resample the rows of the columns together. Returns [figure, low, high]."""
    random, count = np.random.default_rng(0), len(columns[0])
    columns = [np.asarray(column) for column in columns]
    draws = [
        statistic(*(column[rows] for column in columns))
        for rows in random.integers(count, size=(RESAMPLES, count))
    ]
    return np.round([statistic(*columns), *np.nanpercentile(draws, [2.5, 97.5])], 3).tolist()


def share(flags):
    return with_interval(np.mean, flags)


def auc(truth, scores):
    """Mann and Whitney's count, many times quicker than scikit-learn's curve."""
    negatives, positives = np.sort(scores[~truth]), scores[truth]
    below = sum(np.searchsorted(negatives, positives, side) for side in ("left", "right"))
    return below.mean() / 2 / len(negatives)


def f1(present, chosen):
    return 2 * (present & chosen).sum() / max(present.sum() + chosen.sum(), 1)
