"""A report's parts, in words and numbers. The pages and the Word file are both made of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from annotator.domain.findings.results import Interval


class Cell(NamedTuple):
    text: str
    aside: str = ""  # In smaller type: an interval, or a count.
    link: str = ""  # To the posts behind it.
    bar: Interval | None = None
    heat: int = 0
    is_notable: bool = False


class Row(NamedTuple):
    name: str
    cells: Sequence[Cell]
    key: str = ""  # If the row is a label's.


class Table(NamedTuple):
    head: Sequence[Cell]
    rows: Sequence[Row]


class Forest(NamedTuple):
    """A line for each label, with a point and its interval for each series."""

    labels: Sequence[Row]
    series: Sequence[str]
    axis: str


class HeatMap(NamedTuple):
    table: Table


class Ribbon(NamedTuple):
    source: str
    target: str
    posts: int
    link: str


class Flow(NamedTuple):
    stages: Sequence[Sequence[str]]  # Keys.
    names: dict[str, str]
    ribbons: Sequence[Ribbon]


class Trend(NamedTuple):
    """A panel for each label, with a point for each period."""

    labels: Sequence[Row]
    periods: Sequence[str]
    places: Sequence[int]


type Figure = Forest | HeatMap | Flow | Trend


@dataclass(frozen=True)
class Section:
    name: str  # For addresses and files.
    title: str
    says: Sequence[str]
    rests_on: str = ""
    tables: Sequence[Table] = ()
    figure: Figure | None = None

    @property
    def needs_drawing(self) -> bool:
        """A page's tables show the other figures themselves."""
        return isinstance(self.figure, Flow | Trend)


def printable(text: str) -> str:
    """XML cannot hold control characters, which a name from a spreadsheet may have."""
    return re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text)
