"""Recognise a file, and stream its records."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression.zstd import ZstdError
from functools import partial
from gzip import BadGzipFile
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import ijson
from defusedxml import DefusedXmlException
from python_calamine import CalamineError

from annotator.domain.errors import Refusal, gettext_noop
from annotator.formats import timelines
from annotator.formats.posts import json_files, tables
from annotator.formats.posts.columns import PlainRows, folded, role_of
from annotator.formats.posts.readers import (
    doccano,
    label_studio,
    own,
    reddit,
    subjects,
    telegram,
    training_sets,
    weibo,
)
from annotator.formats.posts.records import (
    MAX_POST_LENGTH,
    BadRow,
    Place,
    Reading,
    Record,
    Rejection,
    Row,
    cell_text,
)
from annotator.formats.posts.sources import Source, encoding_of, lines_of, open_text, sources_in

Reader = Callable[[Row], Record | None]
# A format's name, its rows, and its reader where the rows alone do not tell.
Part = tuple[str, Iterator[tuple[int, Any]], Reader | None]

SAMPLE_ROWS = 1000
DAMAGE = (
    *(zipfile.BadZipFile, BadGzipFile, zlib.error, ZstdError, EOFError, NotImplementedError),
    *(CalamineError, ParseError, DefusedXmlException, ijson.JSONError),
)
_BROKEN_CHARACTER = re.compile("[\0\ud800-\udfff]")


def read_records(path: Path, reading: Reading, name: str = "") -> Iterator[Record | Rejection]:
    name = name or path.name
    for source, (kind, rows, reader) in _parts(path, name, reading):
        opening = list(islice(rows, SAMPLE_ROWS))
        sample = [row for _, row in opening if isinstance(row, dict)]
        rows = chain(opening, rows)
        if sample and not reader and own.is_unit_table(sample[0]):
            rows, reader = own.grouped(rows), partial(own.read_grouped, is_escaped=kind == "CSV")
        elif sample and not reader and own.is_post(sample[0]) and "messages" in sample[0]:
            kind, rows, reader = "Pathways", timelines.unfolded(rows), own.read
        elif sample and not reader:
            is_member = source.name != name and name.lower().endswith(".zip")
            tool, reader = _reader_for(sample, source, reading, is_member=is_member)
            kind = tool or kind
        reading.found_format = kind
        for number, row in rows:
            if result := _read_row(row, reader or PlainRows, Place(source.name, number)):  # type: ignore[arg-type]
                yield result
            else:
                reading.left_out += 1


def sound_records(path: Path, reading: Reading) -> Iterator[Record]:
    """For commands that must answer every row: stop at the first bad one."""
    for record in read_records(path, reading):
        if isinstance(record, Rejection):
            raise BadRow(record)
        yield record


def rows_with(fields: list[str], path: Path, reading: Reading) -> Iterator[tuple[Row, list[str]]]:
    """For commands that give each row back with more in it. Yield it with those fields' texts."""
    reading.roles = {"text": fields[0]}
    for source, (_, rows, _) in _parts(path, path.name, reading):
        for number, row in rows:
            try:
                if isinstance(row, Refusal):
                    raise row
                by_name = {folded(name): cell_text(value) for name, value in row.items()}
                for field in fields:
                    check_text(by_name.get(field, ""))
                    if not by_name.get(field, "").strip():
                        raise Refusal("The row has no “%(field)s”.", field=field)
            except Refusal as cause:
                raise BadRow(Rejection(Place(source.name, number), cause)) from None
            yield row, [by_name[field] for field in fields]


def check_text(text: str) -> None:
    if len(text) > MAX_POST_LENGTH:
        raise Refusal(
            gettext_noop("A post can have %(most)s characters at most."), most=MAX_POST_LENGTH
        )
    if _BROKEN_CHARACTER.search(text):
        raise Refusal(gettext_noop("The text holds a null character or half an emoji."))


def _read_row(row: Row | Refusal, reader: Reader, place: Place) -> Record | Rejection | None:
    if isinstance(row, Refusal):
        return Rejection(place, row)
    try:
        if record := reader(row):
            check_text(record.text)
            check_text(record.id + record.author)
            record.place = place
    except Refusal as cause:
        return Rejection(place, cause, str(row))
    except LookupError, TypeError, ValueError, AttributeError:
        misfit = Refusal(gettext_noop("A field is missing, or holds the wrong kind of value."))
        return Rejection(place, misfit, str(row))
    return record


def _parts(path: Path, name: str, reading: Reading) -> Iterator[tuple[Source, Part]]:
    for source in guarded(sources_in(path, name), name):
        for kind, rows, reader in guarded(_parts_of(source, reading), source.name):
            yield source, (kind, guarded(rows, source.name), reader)


def guarded(entries: Iterator[Any], name: str) -> Iterator[Any]:
    try:
        yield from entries
    except UnicodeError:
        raise Refusal(
            gettext_noop("%(name)s is not all in one encoding. Choose its encoding (--encoding)."),
            name=name,
        ) from None
    except (*DAMAGE, ValueError, OSError) as error:  # pyarrow raises the last two.
        if isinstance(error, PermissionError):
            raise
        raise Refusal(gettext_noop("%(name)s is damaged or incomplete."), name=name) from error


def _parts_of(source: Source, reading: Reading) -> Iterator[Part]:
    magic = source.head(4)
    if magic in (b"PK\3\4", b"\xd0\xcf\x11\xe0"):
        for lines in tables.sheets(source, reading):
            yield "Excel", tables.named_rows(lines, reading), None
    elif magic == b"PAR1":
        yield "Parquet", tables.parquet_rows(source), None
    elif magic:
        reading.found_encoding = encoding = encoding_of(source, reading)
        yield from _text_parts(source, encoding, reading)


def _text_parts(source: Source, encoding: str, reading: Reading) -> Iterator[Part]:
    with open_text(source, encoding) as text:
        opening = text.read(4096).lstrip("\ufeff \t\r\n")
    suffix = source.path.suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'(\[\s*)?\{\s*"', opening):
        yield _json_part(source, encoding, reading)
        return
    if suffix == ".xml":
        with open_text(source, encoding) as text:
            read = partial(subjects.read_erisk, zone=reading.time_zone)
            yield "eRisk", subjects.erisk_writings(text), read
        return
    lines, has_header = tables.delimited_lines(source, encoding, reading)
    if has_header or suffix != ".txt":
        yield "CSV", tables.named_rows(lines, reading), None
        return
    numbered = enumerate(lines_of(source, encoding), 1)
    rows = ((number, {"line": line.rstrip("\r\n")}) for number, line in numbered if line.strip())
    first_lines = list(filter(str.strip, opening.split("\n")))
    if sum("\t" in line for line in first_lines) > len(first_lines) / 2:
        yield "PaddleNLP", rows, partial(training_sets.read_paddle, file_stem=source.path.stem)
    else:
        yield "TXT", rows, lambda row: Record(row["line"])


def _json_part(source: Source, encoding: str, reading: Reading) -> Part:
    paths = json_files.outline(source, encoding)
    if telegram.is_export(paths):
        messages = telegram.messages(json_files.events(source, encoding))
        return "Telegram", messages, partial(telegram.read, zone=reading.time_zone)
    if "weibo" in paths and "user" in paths:
        author = cell_text(paths.get("user.id")) or source.path.stem
        rows = json_files.document_rows(source, encoding, "weibo.item")
        return "Weibo", rows, partial(weibo.read, author=author)
    if paths.get("") is None and "" in paths:
        return "JSON", json_files.document_rows(source, encoding, "item"), None
    is_post = "messages.item.role" in paths or "annotations" in paths or paths.get("data") == {}
    is_post |= any(role_of(path) == "text" and paths[path] for path in paths if "." not in path)
    lists = [path for path in paths if re.fullmatch(r"[^.]+\.item", path) and paths[path] == {}]
    if len(lists) == 1 and not is_post:  # {"posts": [...]}
        return "JSON", json_files.document_rows(source, encoding, lists[0]), None
    if not paths or json_files.is_json_lines(source, encoding) or source.name.endswith("l"):
        return "JSON Lines", json_files.line_rows(source, encoding), None
    return "JSON", json_files.document_rows(source, encoding, ""), None


def _reader_for(
    sample: list[Row], source: Source, reading: Reading, *, is_member: bool
) -> tuple[str, Reader]:
    first, stem = sample[0], source.path.stem
    if own.is_post(first):
        return "Pathways", own.read
    if weibo.is_crawled(first):
        return "Weibo", partial(weibo.read, author=stem)
    if reddit.is_dump(first):
        return "Reddit", reddit.read
    if subjects.is_mentalriskes(first):
        return "MentalRiskES", partial(
            subjects.read_mentalriskes, file_stem=stem, zone=reading.time_zone
        )
    if training_sets.is_chat(first):
        return "Chat", partial(training_sets.read_chat, reading=reading)
    if label_studio.is_task(first):
        plain = PlainRows(
            [label_studio.data_of(row) for row in sample if label_studio.is_task(row)], reading
        )
        return "Label Studio", partial(label_studio.read, plain=plain)
    if doccano.is_export(sample):
        plain = PlainRows(list(map(doccano.data_of, sample)), reading)
        member = stem if is_member and stem != "all" else ""
        return "doccano", partial(doccano.read, plain=plain, member=member)
    return "", PlainRows(sample, reading)
