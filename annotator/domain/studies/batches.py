"""Drawing a batch, and sharing it out among raters."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from random import Random


def equal_allocation[Stratum: Hashable](
    sizes: Mapping[Stratum, int], total: int
) -> dict[Stratum, int]:
    """The same number from each stratum. What a small one cannot give, the others make up."""
    allocation = {}
    for position, stratum in enumerate(sorted(sizes, key=sizes.__getitem__)):
        allocation[stratum] = min(sizes[stratum], total // (len(sizes) - position))
        total -= allocation[stratum]
    return allocation


def share_out(
    able: Mapping[int, Sequence[int]], double_share: float, random: Random
) -> dict[int, list[int]]:
    """Give each item one of the raters who are able to take it, and a random share of them two.

    The least loaded go first. Ties fall at random, so that every pair of raters meets.
    """
    pairable = [item for item, raters in able.items() if len(raters) > 1]
    doubled = set(random.sample(pairable, min(len(pairable), round(double_share * len(able)))))
    load: Counter[int] = Counter()
    given = {}
    for item in sorted(able, key=lambda item: len(able[item])):
        willing = sorted(able[item], key=lambda rater: (load[rater], random.random()))
        given[item] = willing[: 1 + (item in doubled)]
        load.update(given[item])
    return given
