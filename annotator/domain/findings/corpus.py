"""A study's posts as the findings see them: who wrote each, when, and its final labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Labelled(NamedTuple):
    keys: frozenset[str]  # With their ancestors, in today's guide.
    unknown: Collection[str]  # Keys that its raters were never asked about.
    chains: list[frozenset[str]] | None  # The keys of each, where chains were recorded.


class Entry(NamedTuple):
    item: int
    writer: str  # Its author; or else its conversation; or else it stands alone.
    day: date | None
    language: str
    cells: list[str | None]  # Digests, one for each column that was asked for.
    final: Labelled | None


@dataclass(frozen=True)
class Corpus:
    keys: Sequence[str]
    columns: Sequence[str]
    entries: Sequence[Entry]

    @cached_property
    def author(self) -> NDArray:
        return np.unique([entry.writer for entry in self.entries], return_inverse=True)[1]

    @cached_property
    def has(self) -> dict[str, NDArray[np.bool_]]:
        found = [entry.final.keys if entry.final else () for entry in self.entries]
        return {key: np.array([key in own for own in found], bool) for key in self.keys}

    @cached_property
    def known(self) -> dict[str, NDArray[np.bool_]]:
        unasked = [entry.final.unknown if entry.final else self.keys for entry in self.entries]
        return {
            key: self.has[key] | np.array([key not in own for own in unasked], bool)
            for key in self.keys
        }

    def digests(self, column: str) -> list[str | None]:
        position = self.columns.index(column)
        return [entry.cells[position] for entry in self.entries]
