"""What a random sample of unflagged posts says of the rest."""

from typing import NamedTuple


class Misses(NamedTuple):
    """Posts at risk among all the unflagged, with a 95% interval."""

    value: int
    low: int
    high: int


def estimated_misses(*, found: int, rated: int, population: int) -> Misses:
    """The rated posts are known, so only the others take the exact binomial interval."""
    from scipy.stats import binomtest  # Slow to load, and one page needs it.

    shares = (found / rated, *binomtest(found, rated).proportion_ci())
    return Misses(*(found + round(share * (population - rated)) for share in shares))
