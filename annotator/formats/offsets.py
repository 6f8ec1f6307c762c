"""Offsets in code points, and in the UTF-16 units that browsers count."""

from annotator.domain.errors import Refusal, gettext_noop


class BadSpan(Refusal):
    def __init__(self, start: object, end: object) -> None:
        super().__init__(
            gettext_noop("The span from %(start)s to %(end)s does not fit the text."),
            start=str(start)[:12],
            end=str(end)[:12],
        )


def to_utf_16(text: str, offset: int) -> int:
    return len(text[:offset].encode("utf-16-le")) // 2


def from_utf_16(text: str, start: int, end: int) -> tuple[int, int]:
    units = text.encode("utf-16-le")
    if not 0 <= start < end <= len(units) // 2:
        raise BadSpan(start, end)
    try:
        return len(units[: 2 * start].decode("utf-16-le")), len(
            units[: 2 * end].decode("utf-16-le")
        )
    except UnicodeDecodeError:
        raise BadSpan(start, end) from None


def checked_span(text: str, start: int, end: int, quoted: str | None = None) -> tuple[int, int]:
    if not 0 <= start < end <= len(text) or (quoted is not None and text[start:end] != quoted):
        raise BadSpan(start, end)
    return start, end
