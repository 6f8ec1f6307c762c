"""Correcting sentence breaks by hand."""

from collections.abc import Sequence

import regex

from annotator.domain.choices import Span
from annotator.domain.errors import Refusal, gettext_noop


def check_spans(spans: Sequence[Span], text: str) -> None:
    """Sentences must be in order, leave no text out, and keep every emoji whole."""
    boundaries = {0} | {match.end() for match in regex.finditer(r"\X", text)}
    position, is_sound = 0, bool(spans)
    for start, end in spans:
        is_sound &= position <= start < end and {start, end} <= boundaries
        is_sound &= not text[position:start].strip()
        position = end
    if not is_sound or text[position:].strip():
        raise Refusal(gettext_noop("Sentences must cover the whole post, in order."))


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
