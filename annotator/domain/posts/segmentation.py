"""Correcting sentence breaks by hand."""

from collections.abc import Sequence

import regex

from annotator.domain.choices import Span
from annotator.domain.errors import Refusal, gettext_noop


def check_span(span: Span, text: str) -> None:
    if len(span) != 2 or not 0 <= span[0] < span[1] <= len(text):
        raise Refusal(gettext_noop("Choose the sentence that this is about."))


def check_spans(spans: Sequence[Span], text: str, *, is_whole: bool = True) -> Span:
    """Sentences must be in order, leave no text out, and keep every emoji whole.

    Return the stretch that they cover.
    """
    for span in spans or [()]:
        check_span(span, text)
    first, last = (0, len(text)) if is_whole else (spans[0][0], spans[-1][1])
    boundaries = {0} | {match.end() for match in regex.finditer(r"\X", text)}
    position, is_sound = first, True
    for start, end in spans:
        is_sound &= position <= start and {start, end} <= boundaries
        is_sound &= not text[position:start].strip()
        position = end
    if not is_sound or text[position:last].strip():
        raise Refusal(gettext_noop("Sentences must cover the whole post, in order."))
    return first, last


def overlapping(spans: Sequence[Span], stretch: Span) -> list[Span]:
    return [span for span in spans if span[0] < stretch[1] and stretch[0] < span[1]]


def with_replacement(spans: Sequence[Span], proposed: Sequence[Span]) -> list[list[int]]:
    """Put the proposed sentences in place of those that they overlap."""
    kept = [span for span in spans if not overlapping(proposed, span)]
    return sorted(map(list, [*kept, *proposed]))


def spans_from_lines(lines: str, text: str) -> list[list[int]]:
    """Find the sentences in `text`, given the same text with one sentence on each line."""
    visible = [position for position, character in enumerate(text) if not character.isspace()]
    pieces = ["".join(line.split()) for line in lines.split("\n")]
    if "".join(pieces) != "".join(text.split()):
        raise Refusal(
            gettext_noop("Only add or remove line breaks. The words themselves cannot be changed.")
        )
    spans, first = [], 0
    for piece in filter(None, pieces):
        spans.append([visible[first], visible[first + len(piece) - 1] + 1])
        first += len(piece)
    return spans
