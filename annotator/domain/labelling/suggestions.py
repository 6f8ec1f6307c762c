"""What a model's scores offer a rater, beyond its suggestions."""

from collections import defaultdict
from collections.abc import Mapping

LIKELIEST = 3


def likeliest_subtypes(scores: Mapping[str, float]) -> list[str]:
    """The few to try first under each parent that has more than a few, the likeliest first."""
    families = defaultdict(list)
    for key in sorted(scores, key=lambda key: -scores[key]):
        families[key.rpartition(".")[0]].append(key)
    families.pop("", None)
    return [key for keys in families.values() if len(keys) > LIKELIEST for key in keys[:LIKELIEST]]
