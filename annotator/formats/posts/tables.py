"""Rows out of CSV, TSV, spreadsheets and Parquet."""

import csv
import io
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from annotator.domain.errors import Refusal, gettext_noop
from annotator.formats.posts.columns import folded, role_of
from annotator.formats.posts.readers.weibo import TEXT_COLUMNS
from annotator.formats.posts.records import MAX_POST_LENGTH, Reading, Row, cell_text
from annotator.formats.posts.sources import Source, lines_of

Cells = Sequence[Any]
# A line's number, and what it holds or why it cannot be read.
Lines = Iterator[tuple[int, Cells | Refusal]]
Rows = Iterator[tuple[int, Row | Refusal]]

DELIMITERS = ",\t;|"
HEADER_WITHIN = 30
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
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, strict=True, skipinitialspace=is_padded
            ):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            if delimiter == "\t":  # Many tab-separated files use no quoting at all.
                yield number, taken[0].rstrip("\r\n").split("\t")
            else:
                yield (
                    number,
                    Refusal(gettext_noop("A quotation mark is not closed or not doubled.")),
                )
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _header_score(cells: Cells | Refusal, reading: Reading) -> int:
    """Count the names that we know in a row that names a text column."""
    if isinstance(cells, Refusal):
        return 0
    names = [cell_text(cell) for cell in cells]
    roles = [role_of(name) for name in names]
    wanted = {folded(reading.roles.get("text") or "text"), *TEXT_COLUMNS}
    has_text = "text" in roles or wanted & set(map(folded, names))
    return 1 + sum(map(bool, roles)) if has_text else 0


def delimited_lines(source: Source, encoding: str, reading: Reading) -> tuple[Lines, bool]:
    """Return the lines, and whether they have a header that we know."""
    sample = list(islice(lines_of(source, encoding), 200))

    def fit(delimiter: str) -> tuple[int, int, bool]:
        rows = [cells for _, cells in split_lines(sample, delimiter) if isinstance(cells, list)]
        score = max((_header_score(cells, reading) for cells in rows[:HEADER_WITHIN]), default=0)
        [(width, count)] = Counter(map(len, filter(any, rows))).most_common(1) or [(0, 0)]
        if reading.columns:
            return sum(len(cells) == len(reading.columns) for cells in rows), 0, False
        if score and any(len(cells) == 1 and _header_score(cells, reading) for cells in rows[:1]):
            return score, count * (width == 1), False
        return score, count * (width > 1), delimiter == "\t"

    delimiter = max(DELIMITERS, key=fit)
    header = next((line for line in sample if delimiter in line), "")
    is_padded = header.count(delimiter) == header.count(f"{delimiter} ") > 0
    lines = split_lines(lines_of(source, encoding), delimiter, is_padded=is_padded)
    return lines, bool(fit(delimiter)[0])


def sheets(source: Source, reading: Reading) -> Iterator[Lines]:
    """Yield the sheets that hold posts, or else the first, so that its columns can be mapped."""
    from python_calamine import CalamineWorkbook

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.head(-1)))
    loaded = (
        workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names
    )
    filled = [sheet for sheet in loaded if sheet.height]
    known = [
        sheet
        for sheet in filled
        if any(_header_score(cells, reading) for cells in islice(sheet.iter_rows(), HEADER_WITHIN))
    ]
    for sheet in known or filled[:1]:
        yield enumerate(sheet.iter_rows(), 1)


def parquet_rows(source: Source) -> Rows:
    from pyarrow.parquet import ParquetFile

    with source.open() as stream:
        file = ParquetFile(stream if stream.seekable() else io.BytesIO(stream.read()))
        batches = file.iter_batches(1000)
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)


def _is_filled(cells: Cells | Refusal) -> bool:
    return isinstance(cells, Refusal) or any(cell_text(cell).strip() for cell in cells)


def named_rows(lines: Lines, reading: Reading) -> Rows:
    """Skip empty rows, a title above the header, and the header where it is repeated."""
    lines = (line for line in lines if _is_filled(line[1]))
    opening = list(islice(lines, HEADER_WITHIN))
    header = list(reading.columns)
    if opening and not header:
        position = max(range(len(opening)), key=lambda at: _rank(opening[at][1], reading))
        header, opening = _names(opening[position][1]), opening[position + 1 :]
    names = _distinct(header)
    for number, cells in chain(opening, lines):
        if isinstance(cells, Refusal):
            yield number, cells
        elif cells[0] == header[0] and _header_score(cells, reading) > (len(header) > 1):
            header = _names(cells)
            names = _distinct(header)
        elif _is_filled(cells[len(names) :]) or (reading.columns and len(cells) < len(names)):
            message = gettext_noop("The row has %(found)s cells, but there are %(wanted)s columns.")
            yield number, Refusal(message, found=len(cells), wanted=len(names))
        else:
            yield number, dict(zip(names, cells, strict=False))


def _rank(cells: Cells | Refusal, reading: Reading) -> tuple[int, bool]:
    names = [] if isinstance(cells, Refusal) else list(filter(None, _names(cells)))
    return _header_score(cells, reading), len(names) > 1


def _names(cells: Cells | Refusal) -> list[str]:
    return [""] if isinstance(cells, Refusal) else [cell_text(cell).strip() for cell in cells]


def _distinct(header: Sequence[str]) -> list[str]:
    """A column with no name, or another's, is called by its number."""
    first_at = {name: at for at, name in reversed(list(enumerate(header)))}
    for at, name in enumerate(header):
        if first_at[name] != at and role_of(name):
            raise Refusal(gettext_noop("Two columns are called “%(name)s”. Rename one."), name=name)
    return [
        name if name and first_at[name] == at else f"#{at + 1}" for at, name in enumerate(header)
    ]
