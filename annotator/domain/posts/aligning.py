"""From labels on stretches of text, as other tools keep them, to choices on units."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from annotator.domain.choices import Choice, Span, most_specific
from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.studies.schemes import SchemeTree
from inference.sentences import sentence_spans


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


def respaced(spans: Sequence[Span], text: str, twin: str) -> list[tuple[int, int]]:
    """Move spans onto a twin of the text that differs only in its white space."""
    own, other = (
        [at for at, letter in enumerate(one) if not letter.isspace()] for one in (text, twin)
    )
    moved = []
    for start, end in spans:
        first, last = bisect_left(own, start), bisect_left(own, end) - 1
        moved.append(
            (
                other[min(first, last)] if start else 0,
                other[last] + 1 if end < len(text) else len(twin),
            )
        )
    return moved


def _key_at(path: str, tree: SchemeTree, parent: str = "") -> str | None:
    """Follow a path from the root. Each step is a key, a key's last part or a name."""
    path = path.strip().casefold()
    for label in tree.children(parent):
        names = (label.key, label.key.rpartition(".")[2], *label.name.values(), *label.aliases)
        for name in map(str.casefold, names):
            if path == name:
                return label.key
            rest = path.removeprefix(f"{name}.")
            if rest != path and (key := _key_at(rest, tree, label.key)):
                return key
    return None


def _key(name: str, tree: SchemeTree) -> str:
    """A path of names, like "认知歪曲.乱贴标签", means its last."""
    key = tree.key_for(name) or tree.key_for(name.removesuffix(".0")) or _key_at(name, tree)
    if key := key or (None if name[:1].isdecimal() else tree.key_for(name.rpartition(".")[2])):
        return key
    raise Refusal(
        gettext_noop("The scheme “%(scheme)s” has no label called “%(name)s”."),
        scheme=tree.name,
        name=name if len(name) <= 30 else "…",  # Anything longer may be a post in the wrong column.
    )
