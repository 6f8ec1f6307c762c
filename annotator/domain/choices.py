"""The value that every labelling is: a set of (unit, label key)."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

Span = Sequence[int]  # [start, end) in code points.


class Choice(NamedTuple):
    unit: int  # A sentence's position, or 0 when the whole item is labelled.
    key: str  # Dotted from the root: "b.overgeneralization".


def root_of(key: str) -> str:
    return key.partition(".")[0]


def lineage(key: str) -> list[str]:
    """Return the key's ancestors from the root down, then the key."""
    return [key.rsplit(".", levels_up)[0] for levels_up in range(key.count("."), -1, -1)]


def with_ancestors(choices: Iterable[Choice]) -> set[Choice]:
    return {Choice(unit, ancestor) for unit, key in choices for ancestor in lineage(key)}


def most_specific(choices: Set[Choice]) -> set[Choice]:
    """Drop the parents that a child already implies."""
    implied = {Choice(unit, above) for unit, key in choices for above in lineage(key)[:-1]}
    return set(choices) - implied


def disagreements(*answers: Set[Choice]) -> list[Choice]:
    """Return the choices that some raters made and others did not, in sentence order.

    Raters who choose different kinds of belief still agree that it is a belief.
    """
    full = [with_ancestors(answer) for answer in answers]
    return sorted(set.union(*full) - set.intersection(*full)) if full else []


def likeness(answer: Set[Choice], reference: Set[Choice]) -> float:
    """F1 from 0 to 1, in which the right parent with the wrong subtype earns half."""
    given, wanted = with_ancestors(answer), with_ancestors(reference)
    return 2 * len(given & wanted) / (len(given) + len(wanted)) if given or wanted else 1.0


def keys_by_unit(choices: Iterable[Choice], unit_count: int) -> list[list[str]]:
    keys: list[list[str]] = [[] for _ in range(unit_count)]
    for unit, key in sorted(choices):
        keys[unit].append(key)
    return keys


def choices_in(labels: Iterable[Iterable[str]]) -> set[Choice]:
    """The reverse of `keys_by_unit`."""
    return {Choice(unit, key) for unit, keys in enumerate(labels) for key in keys}


def carry_over(choices: Set[Choice], old: Sequence[Span], new: Sequence[Span]) -> set[Choice]:
    """Move labels to other sentence breaks: a new sentence gets those of all that it overlaps."""
    if old == new:
        return set(choices)
    return {
        Choice(position, key)
        for unit, key in choices
        for position, (start, end) in enumerate(new)
        if start < old[unit][1] and old[unit][0] < end
    }


def carried_units(old: Sequence[Span], new: Sequence[Span]) -> set[int]:
    """The positions in `new` of sentences that whoever labelled `old` never saw as such."""
    seen = set(map(tuple, old))
    return {unit for unit, span in enumerate(new) if tuple(span) not in seen}


def renamed(choices: Set[Choice], successors: Mapping[str, str]) -> set[Choice]:
    """Replace each retired key by its successor, or drop it if that is empty."""
    return most_specific(
        {Choice(unit, new) for unit, key in choices if (new := successors.get(key, key))}
    )
