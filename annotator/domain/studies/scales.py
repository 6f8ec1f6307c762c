"""Ordered scales, such as severity from 0 to 4. Each point is a subtype of the scale's label."""

from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from annotator.domain.choices import Choice, disagreements, most_specific
from annotator.domain.errors import Refusal, gettext_noop

if TYPE_CHECKING:
    from annotator.domain.studies.schemes import SchemeTree

MOST_POINTS = 21


@dataclass(frozen=True)
class Scale:
    low: int
    high: int
    step: int = 1
    tolerance: int = 0  # Two ratings at most this far apart agree.

    @property
    def values(self) -> range:
        return range(self.low, self.high + 1, self.step)

    @property
    def digits(self) -> dict[int, str]:
        """The digit that a rater would guess for each point, if any: 3 for 3, and 7 for 70."""
        unit = 10 if self.high > 10 and self.step >= 5 else 1
        return {
            value: str(value // unit) if value in range(0, 10 * unit, unit) else ""
            for value in self.values
        }


def parse_scale(entry: Any, key: str) -> Scale:
    try:
        given = {name: int(str(value)) for name, value in entry.items()}
        is_long = given["high"] - given["low"] >= MOST_POINTS
        scale = Scale(**{"step": 10 if is_long else 1} | given)
        is_sound = (
            -1000 <= scale.low < scale.high <= 1000
            and 2 <= len(scale.values) <= MOST_POINTS
            and scale.high in scale.values
            and 0 <= scale.tolerance < scale.high - scale.low
            and key.count(".") < 2
        )
    except AttributeError, KeyError, TypeError, ValueError:
        is_sound = False
    if not is_sound:
        raise Refusal(
            gettext_noop(
                "The scale of “%(key)s” needs whole numbers from low to high in 2 to %(most)s "
                "equal steps, and a tolerance smaller than its range."
            ),
            key=key,
            most=MOST_POINTS,
        )
    return scale


def check_ratings(choices: Set[Choice], scales: Mapping[str, Scale]) -> None:
    if not scales:
        return
    chosen = most_specific(choices)
    points = Counter((unit, key.rpartition(".")[0]) for unit, key in chosen)
    unclear = {key for _, key in chosen} | {key for (_, key), n in points.items() if n > 1}
    if unclear := unclear & scales.keys():
        raise Refusal(
            gettext_noop("Choose exactly one point on the scale “%(key)s”."), key=min(unclear)
        )


def differences(tree: SchemeTree, *answers: Set[Choice]) -> list[Choice]:
    """The raters' `disagreements`, less ratings that all lie within their scale's tolerance."""

    def is_tolerated(unit: int, point: str) -> bool:
        label = tree.by_key[point].parent
        scale = tree.scales[label]
        given = [
            [value for value in scale.values if Choice(unit, f"{label}.{value}") in answer]
            for answer in answers
        ]
        return all(given) and max(map(max, given)) - min(map(min, given)) <= scale.tolerance

    return [
        choice
        for choice in disagreements(*answers)
        if not (choice.key in tree.points and is_tolerated(*choice))
    ]
