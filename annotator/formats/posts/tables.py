"""Rows out of CSV, TSV and Parquet, and the header that names their cells."""

import csv
import io
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import mode
from typing import Any

from annotator.domain.errors import Refusal, gettext_noop
from annotator.formats.posts.columns import folded, role_of
from annotator.formats.posts.records import MAX_POST_LENGTH, Reading, Rows, cell_text
from annotator.formats.posts.sources import Source, lines_of

Cells = Sequence[Any]
# A line's number, and what it holds or why it cannot be read.
Line = tuple[int, Cells | Refusal]
Lines = Iterator[Line]

DELIMITERS = ",\t;|"
HEADER_WITHIN = 30
STRAY_QUOTE = gettext_noop("A quotation mark is not closed or not doubled.")
csv.field_size_limit(20 * MAX_POST_LENGTH)


def split_lines(lines: Iterable[str], delimiter: str, *, is_padded: bool = False) -> Lines:
    """Parse strictly. After a broken quote, go on from the next line rather than lose the rest."""
    lines, number = iter(lines), 1
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, "")):
            taken.append(line)
            yield line

    while True:
        is_unquoted = delimiter == "\t"  # Many tab-separated files use no quoting at all.
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, strict=True, skipinitialspace=is_padded
            ):
                if len(taken) > 1 and _are_rows(taken, delimiter, len(cells)):
                    is_unquoted &= _are_numbered(taken, delimiter)
                    break
                yield number, cells
                number += len(taken)
                taken.clear()
            else:
                return
        except csv.Error:
            pass
        yield number, taken[0].rstrip("\r\n").split("\t") if is_unquoted else Refusal(STRAY_QUOTE)
        again.extendleft(reversed(taken[1:]))
        number += 1
        taken.clear()


def _are_numbered(lines: Sequence[str], delimiter: str) -> bool:
    return all(line.partition(delimiter)[0].isdecimal() for line in lines)


def _are_rows(lines: Sequence[str], delimiter: str, width: int) -> bool:
    """Two stray quotation marks make one cell of all the rows between them."""
    lines = [line for line in lines if line.strip()]
    if width < 2 or any(line.count(delimiter) != width - 1 for line in lines):
        return False
    return delimiter == "\t" or _are_numbered(lines, delimiter)


def _names(cells: Cells | Refusal) -> list[str]:
    """Without the empty cells at the end."""
    names = [] if isinstance(cells, Refusal) else [cell_text(cell).strip() for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def known_names(cells: Cells | Refusal, reading: Reading) -> int:
    """Count the names that we know in a row, if one of them is the text's."""
    names, chosen = _names(cells), folded(reading.roles.get("text") or "text")
    is_text = [role_of(name) == "text" or folded(name) == chosen for name in names]
    others = {role_of(name) for name, text in zip(names, is_text, strict=True) if not text}
    return 1 + len(others - {None}) if any(is_text) else 0


def header_among(opening: Sequence[Line], reading: Reading) -> int | None:
    """A post can be the one word "content", so a header must also stand where headers do."""
    widths = [len(_names(cells)) for _, cells in opening]
    for at, (number, cells) in enumerate(opening):
        if not (known := known_names(cells, reading)):
            continue
        is_title = widths[at] == 1 < mode(widths[at + 1 :] or [1])
        is_first = at == 0 or max(widths[:at]) < widths[at]
        follows_gap = at < 4 and number > at + 1
        if not is_title and (known > 1 or is_first or follows_gap):
            return at
    return None


def _is_filled(cells: Cells | Refusal) -> bool:
    return isinstance(cells, Refusal) or any(cell_text(cell).strip() for cell in cells)


def opening_of(lines: Iterable[Line]) -> list[Line]:
    return list(islice((line for line in lines if _is_filled(line[1])), HEADER_WITHIN))


def delimited_lines(source: Source, encoding: str, reading: Reading) -> Lines:
    sample = list(islice(lines_of(source, encoding), 200))

    def fit(delimiter: str) -> tuple[int, int, bool]:
        rows = [line for line in split_lines(sample, delimiter) if isinstance(line[1], list)]
        widths = [len(cells) for _, cells in rows if _is_filled(cells)]  # type: ignore[arg-type]
        if reading.columns:
            return widths.count(len(reading.columns)), 0, False
        opening = opening_of(rows)
        if (at := header_among(opening, reading)) is None:
            width = mode(widths or [0])
            return 0, widths.count(width) * (width > 1), delimiter == "\t"
        header: Any = opening[at][1]
        # A lone column needs a delimiter that its posts do not hold.
        return known_names(header, reading) + (len(header) > 1), widths.count(len(header)), False

    delimiter = max(DELIMITERS, key=fit)
    header = next((line for line in sample if delimiter in line), "")
    is_padded = header.count(delimiter) == header.count(f"{delimiter} ") > 0
    return split_lines(lines_of(source, encoding), delimiter, is_padded=is_padded)


def parquet_rows(source: Source) -> Rows:
    from pyarrow.parquet import ParquetFile

    with source.open() as stream:
        file = ParquetFile(stream if stream.seekable() else io.BytesIO(stream.read()))
        batches = file.iter_batches(1000)
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)


def named_rows(lines: Lines, reading: Reading) -> Rows:
    """Skip empty rows, and count those above the header and those that repeat or explain it."""
    opening, header = opening_of(lines), list(reading.columns)
    if opening and not header:
        if (at := header_among(opening, reading)) is None:
            widths = [len(_names(cells)) for _, cells in opening]
            at = next(at for at, width in enumerate(widths) if width >= mode(widths))
        header, opening = _names(opening[at][1]) or [""], opening[at + 1 :]
        explaining = _explaining_rows(header, opening)
        opening = opening[explaining:]
        reading.found.headings += at + explaining
    names = _distinct(header)
    for number, cells in chain(opening, lines):
        if isinstance(cells, Refusal):
            yield number, cells
        elif not _is_filled(cells):
            continue
        elif cells[0] == header[0] and _is_header_again(cells, header, reading):
            header = _names(cells)
            names = _distinct(header)
            reading.found.headings += 1
        elif len(cells) == len(names) or _may_differ(cells, names):
            yield number, dict(zip(names, cells, strict=False))
        else:
            message = gettext_noop("The row has %(found)s cells, but there are %(wanted)s columns.")
            yield number, Refusal(message, found=len(cells), wanted=len(names))


def _explaining_rows(header: Sequence[str], below: Sequence[Line]) -> int:
    """Qualtrics words each question under its name and, except in Excel, gives its ImportId."""
    rows = [_names(cells) for _, cells in below[:2]]
    for count, row in enumerate(rows, 1):
        if any(cell.startswith('{"ImportId"') for cell in row):
            return count
    return int("ResponseId" in header and bool(rows) and "Response ID" in rows[0])


def _is_header_again(cells: Cells, header: Sequence[str], reading: Reading) -> bool:
    """Each run of a crawler appends its header, maybe with other columns."""
    known = known_names(cells, reading)
    is_same = len(header) > 1 and _names(cells) == header
    return is_same or known > 2 or bool(known and header[0] == "微博id")


def _may_differ(cells: Cells, names: Sequence[str]) -> bool:
    if len(cells) > len(names):
        return not _is_filled(cells[len(names) :])
    return bool(cells) and names[len(cells) - 1] == "是否原创"  # weibo-crawler's rows stop there.


def _distinct(header: Sequence[str]) -> list[str]:
    """A column with no name, or another's, is called by its number."""
    first_at = {name: at for at, name in reversed(list(enumerate(header)))}
    for at, name in enumerate(header):
        if first_at[name] != at and role_of(name):
            raise Refusal(gettext_noop("Two columns are called “%(name)s”. Rename one."), name=name)
    return [
        name if name and first_at[name] == at else f"#{at + 1}" for at, name in enumerate(header)
    ]
