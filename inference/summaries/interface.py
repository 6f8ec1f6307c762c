"""What every summariser takes and gives. Callers cut the text into sentences."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Passage(NamedTuple):
    """The sentences to be summarised together, in the order in which they were written."""

    sentences: Sequence[str]
    language: str  # "zh", "en" or "es"
    part: str = ""  # "a", "b", "c" or "d"; empty for a whole text.
    subtypes: Sequence[Sequence[str]] = ()  # Each sentence's. A summary must cover them all.
    flagged: Sequence[int] = ()  # Positions of sentences that show risk, which it must keep.
    weights: Sequence[float] = ()  # For each sentence, how sure its subtypes are.


class Statement(NamedTuple):
    text: str
    cites: tuple[int, ...]  # Positions in the passage's sentences, from 0.


class Draft(NamedTuple):
    """One passage's summary. A failure has a name, so that it never looks like an empty result."""

    statements: Sequence[Statement]
    failure: str = ""


class Summariser(Protocol):
    def summarise(self, passages: Sequence[Passage]) -> list[Draft]:
        """Return one draft per passage, in order. Many at once, to allow batching."""


def join_sentences(sentences: Sequence[str], language: str) -> str:
    """Run sentences together as prose, closing any that only a line break had ended."""
    stop, gap = ("。", "") if language == "zh" else (".", " ")
    return gap.join(text + stop if text[-1:].isalnum() else text for text in sentences)
