"""How many of a corpus's posts each post of a random sample stands for."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Set
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.findings.corpus import Corpus

FEWEST_SAMPLED = 20


class Sample(NamedTuple):
    items: Set[int]
    strata: list[str]  # The columns that any of its batches was stratified by.
    limits: list[int]  # For each batch, the last item that it could have drawn.


def sample_weights(sample: Sample, corpus: Corpus) -> NDArray:
    """Zero outside the sample. Posts had the same chance if they share every stratum and limit."""
    limits = sorted(sample.limits)
    periods = [bisect_left(limits, entry.item) for entry in corpus.entries]
    cells = list(zip(periods, *map(corpus.digests, sample.strata), strict=True))
    is_drawn = [entry.item in sample.items and bool(entry.final) for entry in corpus.entries]
    sizes, drawn = Counter(cells), Counter(compress(cells, is_drawn))
    if drawn.total() < FEWEST_SAMPLED:
        raise Refusal(
            gettext_noop(
                "An estimate needs a random sample of at least %(fewest)s labelled posts."
            ),
            fewest=FEWEST_SAMPLED,
        )
    if missed := sum(size for cell, size in sizes.items() if not drawn[cell]):
        raise Refusal(
            gettext_noop(
                "Nothing in the sample stands for %(count)s posts, such as those imported since it "
                "was drawn. Draw and label another random batch."
            ),
            count=missed,
        )
    return np.array([sizes[cell] / drawn[cell] for cell in cells]) * is_drawn
