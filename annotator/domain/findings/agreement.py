"""How far raters agree: any number of them, with gaps, on one label or on sets of labels.

Every figure here is a function of sums over pairs of answers. So the pairs are sorted into kinds
once, and the bootstrap needs only a sparse product for all labels together.
"""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

import numpy as np
from scipy import sparse

from annotator.domain.findings.bootstrap import Figure, Floats, figure, ratio, resampled_totals
from annotator.domain.findings.ratings import Integers, LabelSet, Pairs, distinct, groups

NO_SHARED_ITEMS = "no_shared_items"
NO_VARIATION = "no_variation"  # Every answer was the same, so chance explains it all.
NEVER_USED = "never_used"

# A scope names the keys to look at; all other labels are ignored. None looks at every key.
Scopes = Mapping[str, Set[str] | None]


class Agreement(NamedTuple):
    items: int
    units: int
    uses: int  # Answers to a unit that hold a label of the scope.
    alpha_nominal: Figure  # Krippendorff's. Two label sets are the same or they differ.
    alpha_masi: Figure  # With partial credit for sets that overlap (Passonneau 2006).
    fleiss: Figure  # Each unit weighs the same, however many rated it (Gwet's form for gaps).
    raw: Figure  # The share of a unit's pairs that are the same, averaged over units.
    positive: Figure  # Of the labels that one rater gave, the share that the other gave too.


class PairAgreement(NamedTuple):
    first_rater: int
    second_rater: int
    items: int
    cohen: dict[str, Figure]  # By scope.


def agreement(pairs: Pairs, scopes: Scopes) -> dict[str, Agreement]:
    if not pairs:
        undefined = [Figure(None, why_undefined=NO_SHARED_ITEMS)] * 5
        return dict.fromkeys(scopes, Agreement(0, 0, 0, *undefined))
    low, high = np.minimum(pairs.first, pairs.second), np.maximum(pairs.first, pairs.second)
    examples, kind = distinct(low, high, pairs.rater_count)
    kinds = pairs.take(examples)
    views = [_View(pairs.label_sets, keys) for keys in scopes.values()]
    totals = _totals(pairs, kind, [view.features(kinds) for view in views])
    items = len(np.unique(pairs.item))
    return {
        name: view.figures(total, items)
        for name, view, total in zip(scopes, views, totals, strict=True)
    }


def pair_agreements(pairs: Pairs, scopes: Scopes) -> Iterator[PairAgreement]:
    """Yield Cohen's kappa for each two raters who share an item."""
    views = [_View(pairs.label_sets, keys) for keys in scopes.values()]
    for rows in groups(pairs.first_rater, pairs.second_rater):
        shared = pairs.take(rows)
        examples, kind = distinct(shared.first, shared.second)
        first, second = shared.first[examples], shared.second[examples]
        features = [_cohen_features(view.code[first], view.code[second]) for view in views]
        yield PairAgreement(
            int(shared.first_rater[0]),
            int(shared.second_rater[0]),
            items=len(np.unique(shared.item)),
            cohen=dict(zip(scopes, map(_cohen, _totals(shared, kind, features)), strict=True)),
        )


def _totals(pairs: Pairs, kind: Integers, features: Sequence[sparse.sparray]) -> list[Floats]:
    totals = resampled_totals(pairs.item, kind, sparse.vstack(features, format="csr"))
    return np.split(totals, np.cumsum([block.shape[0] for block in features])[:-1])


def _tally(category: Integers, weight: Floats, size: int) -> sparse.sparray:
    """Return features that add each kind's weight to its category."""
    return sparse.csr_array(
        (weight, (category, np.arange(len(category)))), shape=(size, len(category))
    )


def _cohen_features(first: Integers, second: Integers) -> sparse.sparray:
    """Count the pairs that are the same, then each rater's uses of each category."""
    used, category = np.unique([first, second], return_inverse=True)
    rows = np.stack([np.zeros_like(first), 1 + category[0], 1 + len(used) + category[1]], axis=1)
    values = np.ones(rows.shape)
    values[:, 0] = first == second
    return sparse.csc_array(
        (values.ravel(), rows.ravel(), np.arange(0, rows.size + 1, 3)),
        shape=(1 + 2 * len(used), len(first)),
    ).tocsr()


def _cohen(totals: Floats) -> Figure:
    first, second = np.split(totals[1:], 2)
    units = first.sum(axis=0)
    return _kappa(totals[0] / units, chance=(first * second).sum(axis=0) / units**2)


def _kappa(observed: Floats, chance: Floats) -> Figure:
    return figure(ratio(observed - chance, 1 - chance), NO_VARIATION)


def _masi_distance(shared: Floats, first_size: Floats, second_size: Floats) -> Floats:
    union = first_size + second_size - shared
    is_subset = shared == np.minimum(first_size, second_size)
    likeness = shared / np.maximum(union, 1) * np.where(is_subset, 2 / 3, 1 / 3)
    return np.where(shared == union, 0, 1 - likeness)


class _View:
    """The label sets as one scope sees them: those that look alike become one category."""

    def __init__(self, label_sets: Sequence[LabelSet], keys: Set[str] | None) -> None:
        categories: dict[LabelSet, int] = {}
        seen = label_sets if keys is None else [labels & keys for labels in label_sets]
        self.code = np.array([categories.setdefault(labels, len(categories)) for labels in seen])
        used = sorted(frozenset().union(*categories))
        self.members = np.array([[key in labels for key in used] for labels in categories], bool)
        self.sizes = self.members.sum(axis=1).astype(float)

    def features(self, kinds: Pairs) -> sparse.sparray:
        first, second = self.code[kinds.first], self.code[kinds.second]
        shared = (self.members[first] & self.members[second]).sum(axis=1)
        # Alpha weighs every answer the same, and Fleiss every unit.
        per_answer = 1 / (kinds.rater_count - 1)
        per_unit = per_answer / kinds.rater_count
        sums = [
            2 * per_answer * (first != second),
            2 * per_answer * _masi_distance(shared, self.sizes[first], self.sizes[second]),
            2 * per_unit * (first != second),
            2 * per_answer * shared,
        ]
        tallies = [
            _tally(first, weight, len(self.sizes)) + _tally(second, weight, len(self.sizes))
            for weight in (per_answer, per_unit)
        ]
        return sparse.vstack([sparse.csr_array(np.array(sums)), *tallies], format="csr")

    def figures(self, totals: Floats, items: int) -> Agreement:
        differing, distance, differing_units, shared = totals[:4]
        by_answer, by_unit = np.split(totals[4:], 2)
        answers, units = by_answer.sum(axis=0), by_unit.sum(axis=0)
        shares = by_answer / answers
        raw = 1 - differing_units / units

        def alpha(observed: Floats, expected: Floats) -> Figure:
            return figure(1 - ratio(observed * (answers - 1) / answers**2, expected), NO_VARIATION)

        return Agreement(
            items=items,
            units=round(units[0]),
            uses=round(by_answer[self.sizes > 0, 0].sum()),
            alpha_nominal=alpha(differing, 1 - (shares**2).sum(axis=0)),
            alpha_masi=alpha(distance, self._expected_distance(shares)),
            fleiss=_kappa(raw, chance=((by_unit / units) ** 2).sum(axis=0)),
            raw=figure(raw, NO_SHARED_ITEMS),
            positive=figure(ratio(shared, self.sizes @ by_answer), NEVER_USED),
        )

    def _expected_distance(self, shares: Floats) -> Floats:
        used = np.flatnonzero(shares[:, 0])
        members, sizes, shares = self.members[used].astype(float), self.sizes[used], shares[used]
        expected = np.zeros(shares.shape[1])
        for start in range(0, len(used), 256):  # The whole table of distances may not fit.
            block = slice(start, start + 256)
            distances = _masi_distance(members[block] @ members.T, sizes[block, None], sizes)
            expected += (shares[block] * (distances @ shares)).sum(axis=0)
        return expected
