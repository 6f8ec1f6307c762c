"""From labels on stretches of text, as other tools keep them, to choices on units."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from annotator.domain.choices import Choice, Span, most_specific
from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.posts.sentences import sentence_spans
from annotator.domain.studies.schemes import SchemeTree


def units_around(text: str, labelled: Sequence[Span]) -> list[tuple[int, int]]:
    """Keep each labelled stretch as a unit, and cut what lies between into sentences."""
    cuts = sorted({0, len(text), *(edge for span in labelled for edge in span[:2])})
    units = []
    for start, end in pairwise(cuts):
        if not any(span[0] <= start and end <= span[1] for span in labelled):
            units += [
                (start + first, start + last) for first, last in sentence_spans(text[start:end])
            ]
        elif text[start:end].strip():
            units.append((start, end))
    return units


def choices_from(
    marks: Iterable[tuple[int, int, str]], spans: Sequence[Span], tree: SchemeTree
) -> set[Choice]:
    starts, ends = [span[0] for span in spans], [span[1] for span in spans]
    return most_specific(
        {
            Choice(unit, _key(name, tree))
            for start, end, name in marks
            for unit in range(bisect_right(ends, start), bisect_left(starts, end))
        }
    )


def _key(name: str, tree: SchemeTree) -> str:
    """A path of names, like "认知歪曲.乱贴标签", means its last."""
    key = tree.key_for(name) or tree.key_for(name.removesuffix(".0"))
    if key := key or (None if name[:1].isdecimal() else tree.key_for(name.rpartition(".")[2])):
        return key
    raise Refusal(
        gettext_noop("The scheme “%(scheme)s” has no label called “%(name)s”."),
        scheme=tree.name,
        name=name if len(name) <= 30 else "…",  # Anything longer may be a post in the wrong column.
    )
