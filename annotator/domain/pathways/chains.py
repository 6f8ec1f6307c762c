"""Chains: which of a post's labelled sentences tell one story."""

from collections.abc import Collection, Iterable, Sequence, Set
from itertools import combinations

from annotator.domain.choices import Choice, Span, carry_over
from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.studies.schemes import SchemeTree

# Positions of sentences. None, where it is allowed, means that nobody recorded any.
Chains = list[list[int]]
Pair = tuple[int, int]

MOST_CHAINS = 9
TOGETHER = "together"


def can_chain(tree: SchemeTree) -> bool:
    """Chains join events to beliefs, so other schemes have none."""
    return tree.level == "sentence" and {"a", "b"} <= tree.by_key.keys()


def chains_over(chains: Iterable[Iterable[int]], units: Collection[int]) -> Chains:
    """The one way to write chains, which holds each of `units` and no other sentence.

    A unit in no chain goes with the placed sentence before it, or else with the first.
    """
    given = [set(chain) for chain in chains]
    placed = sorted(set().union(*given))
    if not placed:
        return [sorted(units)] if units else []
    for unit in set(units).difference(placed):
        neighbour = max((at for at in placed if at < unit), default=placed[0])
        next(chain for chain in given if neighbour in chain).add(unit)
    kept = {frozenset(chain.intersection(units)) for chain in given}
    return sorted(sorted(one) for one in kept if one and not any(one < other for other in kept))


def labelled_units(choices: Iterable[Choice]) -> set[int]:
    return {unit for unit, _ in choices}


def checked_chains(chains: Chains | None, choices: Set[Choice], unit_count: int) -> Chains | None:
    if chains is None:
        return None
    if len(chains) > MOST_CHAINS:
        raise Refusal(gettext_noop("A post can have up to %(most)s chains."), most=MOST_CHAINS)
    if any(not 0 <= unit < unit_count for chain in chains for unit in chain):
        raise Refusal(gettext_noop("A chain names a sentence that the post does not have."))
    return chains_over(chains, labelled_units(choices))


def carried_chains(
    chains: Chains | None, old: Sequence[Span], new: Sequence[Span]
) -> Chains | None:
    """Move chains to other sentence breaks, as `carry_over` moves labels."""
    if chains is None or old == new:
        return chains
    return [
        sorted(labelled_units(carry_over({Choice(at, "") for at in own}, old, new)))
        for chain in chains
        if (own := [unit for unit in chain if 0 <= unit < len(old)])
    ]


def pair_choices(*answers: Chains) -> tuple[list[Pair], list[set[Choice]]]:
    """Turn chains into labels, so that they are compared and counted as labels are.

    Each pair of sentences that everyone labelled is a unit, labelled `TOGETHER` or not at all.
    """
    placed = [{unit for chain in chains for unit in chain} for chains in answers]
    pairs = list(combinations(sorted(set.intersection(*placed)), 2)) if placed else []
    joined = [
        {pair for chain in chains for pair in combinations(sorted(chain), 2)} for chains in answers
    ]
    return pairs, [
        {Choice(at, TOGETHER) for at, pair in enumerate(pairs) if pair in own} for own in joined
    ]


def chains_differ(*answers: Chains | None) -> bool:
    """An answer with no chains recorded disputes nothing, but it confirms no split either."""
    recorded = [chains for chains in answers if chains is not None]
    if len(recorded) < len(answers) and any(len(chains) > 1 for chains in recorded):
        return True
    _, choices = pair_choices(*recorded)
    return any(own != choices[0] for own in choices)
