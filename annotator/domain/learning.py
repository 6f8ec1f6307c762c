"""How often raters keep what a model suggests."""

from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from annotator.domain.choices import Choice, most_specific, with_ancestors


class Response(NamedTuple):
    """A rater's first answer, beside the suggestions that they saw."""

    day: date
    suggested: Set[Choice]
    chosen: Set[Choice]


@dataclass
class Tally:
    suggested: int = 0
    kept: int = 0

    @property
    def share(self) -> float:
        return self.kept / self.suggested


class Acceptance(NamedTuple):
    overall: Tally
    by_label: dict[str, Tally]  # A subtype also counts as a suggestion of its parent.
    by_week: dict[date, Tally]  # From each Monday, the latest first.


def acceptance(responses: Iterable[Response]) -> Acceptance:
    """A suggested parent is kept if the rater chose any of its subtypes."""
    overall = Tally()
    by_label: dict[str, Tally] = defaultdict(Tally)
    by_week: dict[date, Tally] = defaultdict(Tally)
    for day, suggested, chosen in responses:
        kept, offered = with_ancestors(chosen), most_specific(suggested)
        monday = day - timedelta(day.weekday())
        for choice in with_ancestors(suggested):
            totals = [overall, by_week[monday]] if choice in offered else []
            for tally in (by_label[choice.key], *totals):
                tally.suggested += 1
                tally.kept += choice in kept
    return Acceptance(overall, dict(by_label), dict(sorted(by_week.items(), reverse=True)))
