"""Scoring an answer against labels that were settled under an earlier guide."""

from collections.abc import Collection, Mapping, Set

from annotator.domain.choices import Choice, likeness, lineage, renamed


def gold_score(
    answer: Set[Choice], gold: Set[Choice], successors: Mapping[str, str], unknown: Collection[str]
) -> float:
    """A rater loses nothing on a distinction that the gold labels cannot make.

    `unknown` are the keys that whoever settled them was never offered. A gold label that was split
    or retired says only what its parent says.
    """
    vague = {
        Choice(unit, parent)
        for unit, key in gold
        if (parent := successors.get(key)) in lineage(key)
    }
    wanted = renamed(gold, successors)

    def as_gold_could_say(choice: Choice) -> str:
        if choice in wanted:
            return choice.key
        known = [key for key in lineage(choice.key) if key not in unknown] or [""]
        return next((key for key in known if (choice.unit, key) in vague), known[-1])

    given = {Choice(choice.unit, key) for choice in answer if (key := as_gold_could_say(choice))}
    return likeness(given, wanted)
