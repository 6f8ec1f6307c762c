"""What recurs in one author's chains."""

from collections import Counter
from collections.abc import Iterable, Set
from typing import NamedTuple

from annotator.domain.choices import root_of


class Belief(NamedTuple):
    key: str
    chains: int
    events: list[tuple[str, int]]  # The commonest first.
    disputed: int


class Stretch(NamedTuple):
    chains: int
    disputed: int


class Patterns(NamedTuple):
    beliefs: list[Belief]  # The commonest first.
    replies: list[bool]  # For each chain with a belief, in order, whether it is disputed.

    @property
    def halves(self) -> list[Stretch]:
        middle = len(self.replies) // 2
        halves = self.replies[:middle], self.replies[middle:]
        return [Stretch(len(half), sum(half)) for half in halves]


def patterns_in(chains: Iterable[Set[str]]) -> Patterns:
    """Each chain is given as its labels' keys, the earliest first."""

    def under(root: str, keys: Set[str]) -> list[str]:
        return sorted(key for key in keys if root_of(key) == root)

    believing = [keys for keys in chains if under("b", keys)]
    beliefs = []
    for key, count in Counter(key for keys in believing for key in under("b", keys)).most_common():
        own = [keys for keys in believing if key in keys]
        events = Counter(event for keys in own for event in under("a", keys))
        disputed = sum(bool(under("d", keys)) for keys in own)
        beliefs.append(Belief(key, count, events.most_common(), disputed))
    return Patterns(beliefs, [bool(under("d", keys)) for keys in believing])
