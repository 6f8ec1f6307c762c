"""What a model's scores offer a rater, beyond its suggestions."""

from collections import defaultdict
from collections.abc import Mapping

LIKELIEST = 3


def likeliest_subtypes(scores: Mapping[str, float]) -> list[str]:
    """The few to try first under each parent, the likeliest first."""
    families = defaultdict(list)
    for key in sorted(scores, key=lambda key: -scores[key]):
        families[key.rpartition(".")[0]].append(key)
    return [key for parent, keys in families.items() if parent for key in keys[:LIKELIEST]]
