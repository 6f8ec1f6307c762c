from collections.abc import Sequence
from typing import NamedTuple

from annotator.domain.choices import Span


class Assessment(NamedTuple):
    """What triage makes of one text. With nothing found, all but the score is empty."""

    score: float | None  # None where only phrases were looked for.
    reasons: Sequence[str] = ()  # "model", and the explicit phrases: "plan", "means", "time".
    spans: Sequence[Span] = ()  # The sentences that raised it, worst first.
    kinds: Sequence[str] = ()
    recency: str = ""  # "now", "past", or "" where the text does not say.

    @property
    def flagged(self) -> bool:
        return bool(self.reasons)

    @property
    def signs(self) -> list[str]:
        return signs_of(self.kinds, self.recency, self.reasons)

    def lines_in(self, text: str) -> list[str]:
        """`text` may be the masked one, since masks keep offsets."""
        return [text[start:end] for start, end in self.spans]


def signs_of(kinds: Sequence[str], recency: str, reasons: Sequence[str]) -> list[str]:
    """What a reader is told was found, less the reasons that the screen's reading says better."""
    said = {"model": kinds, "time": recency}
    return [sign for sign in dict.fromkeys([*kinds, *reasons]) if not said.get(sign)]


def distinct(*spans: Span) -> list[Span]:
    return [list(span) for span in dict.fromkeys(map(tuple, spans))]
