"""A post's pathway: its sentences gathered under each root label."""

from collections.abc import Sequence, Set
from typing import Any

from annotator.domain.choices import Choice, Span, keys_by_unit, root_of

Basis = list[list[Any]]  # [start, end, keys] for each sentence of one part.


def parts_of(choices: Set[Choice], spans: Sequence[Span]) -> dict[str, Basis]:
    """A summary is out of date exactly when its part's basis has changed."""
    parts: dict[str, Basis] = {}
    for (start, end), keys in zip(spans, keys_by_unit(choices, len(spans)), strict=True):
        for root in dict.fromkeys(map(root_of, keys)):
            parts.setdefault(root, []).append(
                [start, end, [key for key in keys if root_of(key) == root]]
            )
    return parts
