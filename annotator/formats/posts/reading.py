"""Stream a file's records. Every row is a record, a rejection, or counted in `Reading.found`."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from annotator.domain.errors import Refusal, gettext_noop
from annotator.formats.posts.columns import column_called, folded
from annotator.formats.posts.recognising import LabelsOnly, Part, parts_of, recognised
from annotator.formats.posts.records import (
    MAX_POST_LENGTH,
    MISFIT,
    MISFITS,
    BadRow,
    NotPosts,
    Place,
    Reading,
    Record,
    Rejection,
    Row,
    cell_text,
)
from annotator.formats.posts.rows import RowReader
from annotator.formats.posts.sources import Source, guarded, sources_in

SAMPLE_ROWS = 1000
_BROKEN_CHARACTER = re.compile("[\0\ud800-\udfff]")


def read_records(path: Path, reading: Reading, name: str = "") -> Iterator[Record | Rejection]:
    name, found = name or path.name, reading.found
    refusal, last_read = None, None
    for source in guarded(sources_in(path, name, found.passed_over), name):
        try:
            for part in guarded(parts_of(source, reading), source.name):
                is_member = source.name != name and name.lower().endswith(".zip")
                yield from _records_of(part, source, reading, is_member=is_member)
        except NotPosts as cause:
            refusal = refusal or cause
            (found.gold_files if isinstance(cause, LabelsOnly) else found.passed_over).append(
                source.name
            )
        else:
            last_read = found.format, found.columns, found.roles
    if last_read:
        found.format, found.columns, found.roles = last_read
    elif refusal:
        found.passed_over.clear()
        raise refusal


def _records_of(
    part: Part, source: Source, reading: Reading, *, is_member: bool
) -> Iterator[Record | Rejection]:
    rows = guarded(part.rows, source.name)
    opening = list(islice(rows, SAMPLE_ROWS))
    sample = [row for _, row in opening if isinstance(row, dict)]
    part, sample = recognised(
        part._replace(rows=chain(opening, rows)), sample, source, reading, is_member=is_member
    )
    assert part.producer
    reading.found.format = part.producer.name
    read = RowReader(sample, reading, part.producer)
    for number, row in part.rows:
        place = Place(source.name, number, part.has_entries)
        try:
            if isinstance(row, Refusal):
                raise row
            if not (record := read(row)):
                reading.found.left_out += 1
                continue
            check_text(record.text)
            check_text(
                record.id
                + record.author
                + record.conversation
                + record.speaker
                + (record.replies_to or "")
            )
        except Refusal as cause:
            yield Rejection(place, cause)
        except MISFITS:
            yield Rejection(place, Refusal(MISFIT))
        else:
            record.place = place
            yield record


def sound_records(path: Path, reading: Reading) -> Iterator[Record]:
    """For commands that must answer every row: stop at the first bad one."""
    for record in read_records(path, reading):
        if isinstance(record, Rejection):
            raise BadRow(record)
        yield record


def rows_with(fields: list[str], path: Path, reading: Reading) -> Iterator[tuple[Row, list[str]]]:
    """For commands that give each row back with more in it. Yield it with those fields' texts."""
    chosen = reading.roles.get("text")
    reading.roles = {"text": chosen or fields[0]}
    for source in guarded(sources_in(path, path.name, []), path.name):
        for part in guarded(parts_of(source, reading), source.name):
            for number, row in guarded(part.rows, source.name):
                try:
                    if isinstance(row, Refusal):
                        raise row
                    by_name = {folded(name): cell_text(value) for name, value in row.items()}
                    if chosen:
                        by_name[fields[0]] = cell_text(row[column_called(chosen, list(row))])
                    for field in fields:
                        check_text(by_name.get(field, ""))
                        if not by_name.get(field, "").strip():
                            raise Refusal("The row has no “%(field)s”.", field=field)
                except Refusal as cause:
                    place = Place(source.name, number, part.has_entries)
                    raise BadRow(Rejection(place, cause)) from None
                yield row, [by_name[field] for field in fields]


def check_text(text: str) -> None:
    if len(text) > MAX_POST_LENGTH:
        raise Refusal(
            gettext_noop("A post can have %(most)s characters at most."), most=MAX_POST_LENGTH
        )
    if _BROKEN_CHARACTER.search(text):
        raise Refusal(gettext_noop("The text holds a null character or half an emoji."))
