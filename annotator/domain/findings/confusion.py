"""Which label one rater gave where the other gave a different one."""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

import numpy as np

from annotator.domain.choices import Choice, most_specific
from annotator.domain.findings.ratings import Pairs, distinct, groups

NO_LABEL = ""
MOST_EXAMPLES = 200


class Confusion(NamedTuple):
    first: str  # The two keys in alphabetical order, since neither rater is the right one.
    second: str
    units: int
    examples: list[tuple[int, int]]  # (item, unit), newest items first.


def confusions(pairs: Pairs) -> list[Confusion]:
    """Count the units on which some two raters chose each two labels, commonest first."""
    differing = pairs.take(pairs.first != pairs.second)
    places, place = distinct(differing.item, differing.unit)
    specific = [
        {key for _, key in most_specific({Choice(0, key) for key in labels})}
        for labels in pairs.label_sets
    ]
    cells = defaultdict(list)
    for rows in groups(differing.first, differing.second):
        first, second = specific[differing.first[rows[0]]], specific[differing.second[rows[0]]]
        for keys in product(first - second or {NO_LABEL}, second - first or {NO_LABEL}):
            cells[min(keys), max(keys)].append(rows)

    found = []
    for (first_key, second_key), row_groups in cells.items():
        units = places[np.unique(place[np.concatenate(row_groups)])]
        examples = [
            (int(differing.item[row]), int(differing.unit[row]))
            for row in units[::-1][:MOST_EXAMPLES]
        ]
        found.append(Confusion(first_key, second_key, len(units), examples))
    return sorted(found, key=lambda cell: (-cell.units, cell.first, cell.second))
