"""A diagram in its reader's words, ready to be written to a file."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

INK, MUTED, ALARM = "20252B", "59616B", "A12A22"
HUES = {"a": "1F5AA6", "b": "8A4D00", "c": "8E3483", "d": "11664C"}

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Cell(NamedTuple):
    part: str
    title: str
    subtypes: str
    statements: Sequence[str]  # The summary, or what is said of a missing part.
    is_missing: bool

    @property
    def hue(self) -> str:
        return MUTED if self.is_missing else HUES.get(self.part, INK)


class Figure(NamedTuple):
    title: str  # Empty where there is only one.
    cells: Sequence[Cell]

    @property
    def rows(self) -> list[Sequence[Cell | None]]:
        """A, B and C, then D under B, then any others."""
        by_part = {cell.part: cell for cell in self.cells}
        rows = [tuple(map(by_part.get, parts)) for parts in (("a", "b", "c"), ("", "d", ""))]
        rows += batched((cell for cell in self.cells if cell.part not in HUES), 3)
        return [row for row in rows if any(row)]

    def shares(self) -> list[float]:
        """Of the page's width, for each column. A long summary gets more."""
        lengths = [1.0] * 3
        for row in self.rows:
            for column, cell in enumerate(row):
                lengths[column] += width_of(cell.subtypes + "".join(cell.statements)) if cell else 0
        return [0.2 + 0.4 * length / sum(lengths) for length in lengths]


class Sheet(NamedTuple):
    title: str
    status: str
    warning: str  # The heading of `flagged`.
    flagged: Sequence[str]
    figures: Sequence[Figure]
    caveat: str
    language: str


def writable(text: str) -> str:
    return " ".join(_NOT_IN_XML.sub(" ", text).split())


def width_of(text: str) -> float:
    """In ems, erring on the wide side, since the reader's font is not known."""

    def width(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "█mwMW":
            return 1
        return 0.72 if character.isupper() else 0.32 if character in " iljtf.,;:'’!" else 0.58

    return sum(map(width, text))


def lines_of(text: str, ems: float) -> list[str]:
    """Break between words, or anywhere in Chinese, but never before its punctuation."""
    lines = [""]
    for piece in re.findall(r"[!-ɏ‘’“”]{1,18} ?|.[，。！？；：、”）]? ?", writable(text)):
        if lines[-1] and width_of((lines[-1] + piece).rstrip()) > ems:
            lines.append("")
        lines[-1] += piece
    return [line for line in lines if line]
