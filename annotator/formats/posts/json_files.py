"""Rows out of JSON Lines and JSON documents, without holding the file in memory."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from types import SimpleNamespace
from typing import IO, Any

import ijson

from annotator.domain.errors import Refusal, gettext_noop
from annotator.formats.posts.records import MAX_NESTING, Row, Rows
from annotator.formats.posts.sources import Source, lines_of, open_text

NOT_AN_OBJECT = gettext_noop('Each entry must be a JSON object, like {"text": "…"}.')
TOO_DEEP = gettext_noop("JSON can be nested %(most)s deep at most.")

_PIECE = 2**16
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)

_decode = json.JSONDecoder(parse_constant=lambda _: None).decode


def line_rows(source: Source, encoding: str) -> Rows:
    for number, line in enumerate(lines_of(source, encoding), 1):
        if line.strip():
            yield number, _parsed(line)


def _parsed(line: str) -> Row | Refusal:
    try:
        row = _decode(line)
    except RecursionError:
        return Refusal(TOO_DEEP, most=MAX_NESTING)
    except ValueError as error:
        return Refusal(
            gettext_noop("This is not valid JSON (near character %(at)s)."),
            at=getattr(error, "pos", 0) + 1,
        )
    if line.count("[") + line.count("{") > MAX_NESTING and _is_too_deep(row):
        return Refusal(TOO_DEEP, most=MAX_NESTING)
    return row if isinstance(row, dict) else Refusal(NOT_AN_OBJECT)


def _is_too_deep(value: Any, depth: int = 1) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth > MAX_NESTING or any(_is_too_deep(entry, depth + 1) for entry in inner)


def _read_piece(text: IO[str], size: int) -> bytes:
    """ijson garbles half an emoji. As a null character, it gets its own entry rejected."""
    pieces = [text.read(size).lstrip("\ufeff")]
    while "\\" in pieces[-1][-12:]:  # Never end inside an escape.
        pieces.append(text.read(64))
    return _ESCAPE.sub(lambda found: r"\u0000" if found[1] else found[0], "".join(pieces)).encode()


def events(source: Source, encoding: str) -> Iterator[tuple[str, str, Any]]:
    with open_text(source, encoding) as text:
        as_utf_8 = SimpleNamespace(read=partial(_read_piece, text))
        depth = 0
        for event in ijson.parse(as_utf_8, multiple_values=True, buf_size=_PIECE):
            if event[1] in ("start_map", "start_array"):
                depth += 1
                if depth > MAX_NESTING:
                    raise Refusal(TOO_DEEP, most=MAX_NESTING)
            elif event[1] in ("end_map", "end_array"):
                depth -= 1
            yield event


def document_rows(source: Source, encoding: str, prefix: str) -> Rows:
    number = 0
    try:
        for number, row in enumerate(ijson.items(events(source, encoding), prefix), 1):
            yield number, row if isinstance(row, dict) else Refusal(NOT_AN_OBJECT)
    except ijson.JSONError:
        raise Refusal(
            gettext_noop("%(name)s is not valid JSON after entry %(number)s."),
            name=source.name,
            number=number,
        ) from None


def outline(source: Source, encoding: str) -> dict[str, Any]:
    """Return the paths in the opening of the first JSON value, each with its first plain value."""
    paths: dict[str, Any] = {}
    try:
        for path, event, value in islice(events(source, encoding), 200_000):
            if event != "map_key":
                paths.setdefault(path, {} if event == "start_map" else value)
            if not path and event.startswith("end"):
                break
    except ijson.JSONError:
        pass  # Reading the rows will say where.
    return paths


def is_json_lines(source: Source, encoding: str) -> bool:
    """Several lines, of which some are whole objects. One long line is a document."""
    with open_text(source, encoding) as text:
        lines = list(filter(str.strip, text.read(4 * _PIECE).lstrip("\ufeff").split("\n")))[:5]
    objects = (line.startswith("{") and isinstance(_parsed(line), dict) for line in lines)
    return len(lines) > 1 and lines[0].startswith('{"') and any(objects)
