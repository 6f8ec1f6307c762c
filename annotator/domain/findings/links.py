"""Which labels go together: within a chain where chains were recorded, and else within a post."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

from annotator.domain.findings.corpus import Labelled
from annotator.domain.findings.results import Links
from annotator.domain.pathways.chains import can_chain
from annotator.domain.studies.schemes import SchemeTree

MOST_LINKED = 14


def links_in(tree: SchemeTree, posts: Sequence[Labelled]) -> Links | None:
    uses = Counter(key for post in posts for key in post.keys)

    def commonest(keys: list[str]) -> list[str]:
        kept = sorted(keys, key=uses.__getitem__, reverse=True)[:MOST_LINKED]
        return [key for key in keys if key in kept and uses[key]]

    if can_chain(tree):
        families = ([label.key for label in tree.children(root)] or [root] for root in "abc")
        stages = list(map(commonest, families))
    else:
        stages = [commonest([key for key in tree.keys if not tree.children(key)])]
    wanted = frozenset().union(*stages)
    together: Counter[tuple[str, str]] = Counter()
    kinds = Counter(tuple(story & wanted for story in post.chains or [post.keys]) for post in posts)
    for stories, count in kinds.items():
        pairs = {pair for story in stories for pair in product(story, story)}
        together.update(dict.fromkeys(pairs, count))
    later = frozenset().union(*stages[1:] or stages)
    if not any(
        first != second and first in stages[0] and second in later for first, second in together
    ):
        return None
    return Links(
        stages=list(filter(None, stages)),
        together={
            first: {second: together[first, second] for second in wanted} for first in wanted
        },
        chained=sum(post.chains is not None for post in posts),
    )
