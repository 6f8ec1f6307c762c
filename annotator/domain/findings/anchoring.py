"""Does the model lead the raters? First answers against suggestions and final labels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from annotator.domain.findings.bootstrap import Figure, rate

NO_ANSWERS = "no_answers"
NO_WRONG_SUGGESTIONS = "no_wrong_suggestions"
STANDING_OUT_BY = 0.2

Marks = Iterable[Sequence[int | str]]


class Tally(NamedTuple):
    """One first answer to an item that had suggestions, whether or not they were shown."""

    item: int
    seconds: float
    timed_units: int
    wrong: int  # Suggestions that the final labels reject.
    wrong_given: int  # Of those, the ones that the rater gave all the same.


class Anchoring(NamedTuple):
    answers: int
    seconds_per_unit: Figure
    wrong: int
    wrong_accepted: Figure


def tally(
    item: int,
    seconds: float | None,
    unit_count: int,
    given: Marks,
    suggested: Marks,
    final: Marks | None,
) -> Tally:
    wrong = set() if final is None else set(map(tuple, suggested)) - set(map(tuple, final))
    accepted = wrong & set(map(tuple, given))
    return Tally(item, seconds or 0, unit_count if seconds else 0, len(wrong), len(accepted))


def anchoring(tallies: Sequence[Tally]) -> Anchoring:
    if not tallies:
        undefined = Figure(None, why_undefined=NO_ANSWERS)
        return Anchoring(0, undefined, 0, undefined)
    item, seconds, timed_units, wrong, wrong_given = np.array(tallies).T
    return Anchoring(
        len(tallies),
        rate(item, seconds, timed_units, NO_ANSWERS),
        int(wrong.sum()),
        rate(item, wrong_given, wrong, NO_WRONG_SUGGESTIONS),
    )


def stands_out(own: Anchoring, others: Sequence[Tally]) -> bool:
    """Even the low end of the rater's interval is well above everyone else's rate."""
    wrong = sum(other.wrong for other in others)
    usual = sum(other.wrong_given for other in others) / wrong if wrong else 0.5
    return (own.wrong_accepted.low or 0) > usual + STANDING_OUT_BY
