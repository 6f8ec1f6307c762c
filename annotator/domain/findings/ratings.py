"""Raters' answers as arrays, and every pair of answers to the same sentence."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from annotator.domain.choices import lineage

Integers = NDArray[np.int64]
LabelSet = frozenset[str]
UNSEEN = -1


class Answer(NamedTuple):
    """One rater's labelling of one item. A unit with no choice was judged to have no label."""

    item: int
    rater: int
    unit_count: int
    choices: Iterable[tuple[int, str]]
    unseen: Iterable[int] = ()  # Units that the rater did not judge.


@dataclass(frozen=True)
class Pairs:
    """A row for each two raters of each unit. The rater with the lower number is first."""

    label_sets: list[LabelSet]  # With ancestors. `first` and `second` index this list.
    item: Integers
    unit: Integers
    rater_count: Integers  # Of the unit.
    first: Integers
    second: Integers
    first_rater: Integers
    second_rater: Integers

    def __len__(self) -> int:
        return len(self.item)

    def take(self, rows: NDArray) -> Self:
        columns = [column.name for column in fields(self)[1:]]
        return replace(self, **{name: getattr(self, name)[rows] for name in columns})


@dataclass(frozen=True)
class Ratings:
    label_sets: list[LabelSet]
    item: Integers  # One for each answer, as are the next two.
    rater: Integers
    unit_count: Integers
    codes: Integers  # An index into `label_sets` for each unit of each answer, in order.

    @classmethod
    def of(cls, answers: Iterable[Answer]) -> Self:
        """Each rater may answer an item once."""
        code_of: dict[LabelSet, int] = {frozenset(): 0}
        # Label sets are few and sentences many, so each "this set plus that key" is made once.
        steps: dict[tuple[int, str], int] = {}
        label_sets = list(code_of)
        heads, codes = [], []
        for item, rater, unit_count, choices, unseen in answers:
            row = [0] * unit_count
            for unit, key in choices:
                if (step := (row[unit], key)) not in steps:
                    grown = label_sets[row[unit]].union(lineage(key))
                    steps[step] = code_of.setdefault(grown, len(code_of))
                    if len(code_of) > len(label_sets):
                        label_sets.append(grown)
                row[unit] = steps[step]
            for unit in unseen:
                row[unit] = UNSEEN
            heads.append((item, rater, unit_count))
            codes += row
        items, raters, unit_counts = np.array(heads, dtype=np.int64).reshape(-1, 3).T
        return cls(label_sets, items, raters, unit_counts, np.array(codes, dtype=np.int64))

    def pairs(self, among: NDArray[np.bool_] | None = None) -> Pairs:
        """Pair up the answers, or only those picked by `among`."""
        answer = np.repeat(np.arange(len(self.item)), self.unit_count)
        unit = np.arange(len(answer)) - (np.cumsum(self.unit_count) - self.unit_count)[answer]
        item, rater = self.item[answer], self.rater[answer]
        rows = np.flatnonzero((self.codes != UNSEEN) & (among is None or among[answer]))
        rows = rows[np.lexsort((rater[rows], unit[rows], item[rows]))]

        is_new = np.ones(len(rows), dtype=bool)
        is_new[1:] = (np.diff(item[rows]) != 0) | (np.diff(unit[rows]) != 0)
        starts = np.flatnonzero(is_new)
        sizes = np.diff(starts, append=len(rows))
        # Each row pairs with the rows that follow it in its unit.
        partners = np.repeat(starts + sizes, sizes) - np.arange(len(rows)) - 1
        left = np.repeat(np.arange(len(rows)), partners)
        right = left + 1 + np.arange(len(left)) - (np.cumsum(partners) - partners)[left]
        first, second = rows[left], rows[right]
        return Pairs(
            self.label_sets,
            item=item[first],
            unit=unit[first],
            rater_count=np.repeat(sizes, sizes)[left],
            first=self.codes[first],
            second=self.codes[second],
            first_rater=rater[first],
            second_rater=rater[second],
        )


def distinct(*columns: Integers) -> tuple[Integers, Integers]:
    """Number the distinct rows: return one row's index for each, and each row's number."""
    packed = np.ravel_multi_index(columns, [int(column.max(initial=0)) + 1 for column in columns])
    _, examples, numbers = np.unique(packed, return_index=True, return_inverse=True)
    return examples, numbers


def groups(*columns: Integers) -> list[Integers]:
    """Return the indexes of the rows that share their values, a group at a time."""
    examples, numbers = distinct(*columns)
    order = np.argsort(numbers, kind="stable")
    return np.split(order, np.cumsum(np.bincount(numbers))[:-1]) if len(examples) else []
