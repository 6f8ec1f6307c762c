"""Sheets out of workbooks, and paragraphs and tables out of Word documents."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from annotator.domain.errors import Refusal, gettext_noop
from annotator.formats.posts.records import Reading
from annotator.formats.posts.sources import Source
from annotator.formats.posts.tables import Line, Lines, header_among, opening_of

MOST_EMPTY_CELLS = 3_000_000
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>/]*>')


def _archive(source: Source) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(source.head(-1)))


def is_word(source: Source) -> bool:
    return source.head(2) == b"PK" and "word/document.xml" in _archive(source).namelist()


def sheets(source: Source, reading: Reading) -> Iterator[Lines]:
    """Yield the sheets that hold posts, or else the first, so that its columns can be mapped."""
    from python_calamine import CalamineWorkbook

    if source.head(2) == b"PK":
        _check_extents(source)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.head(-1)))
    loaded = (
        workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names
    )
    filled = [sheet for sheet in loaded if sheet.height]
    known = [
        sheet
        for sheet in filled
        if header_among(opening_of(enumerate(sheet.iter_rows(), 1)), reading) is not None
    ] or filled[:1]
    reading.found.passed_over += [sheet.name for sheet in filled if sheet not in known]
    for sheet in known:
        yield enumerate(sheet.iter_rows(), 1)


def _check_extents(source: Source) -> None:
    """calamine makes room for every cell up to the furthest that holds anything."""
    from xlsxwriter.utility import xl_cell_to_rowcol

    with _archive(source) as archive:
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            count, last = 0, (b"A", b"1")
            last_rows: dict[bytes, bytes] = {}
            with archive.open(name) as sheet:
                while piece := sheet.read(2**22) + sheet.readline(2**10):
                    cells = _FILLED_CELL.findall(piece)
                    count, last = count + len(cells), cells[-1] if cells else last
                    last_rows.update(cells)
            widest = max(last_rows.items(), key=lambda cell: (len(cell[0]), cell[0]), default=last)
            height, width = int(last[1]), xl_cell_to_rowcol(b"".join(widest).decode())[1] + 1
            if height * width > MOST_EMPTY_CELLS + 20 * count:
                raise Refusal(
                    gettext_noop(
                        "%(name)s has a stray value in cell %(cell)s, far from the rest. Delete it."
                    ),
                    name=source.name,
                    cell=b"".join(last if height > count else widest).decode(),
                )


class WordDocument(NamedTuple):
    paragraphs: list[str]  # With the rows of other tables among them.
    tables: list[list[Line]]  # Those with a header that we know.


def word_document(source: Source, reading: Reading) -> WordDocument:
    from docx import Document
    from docx.table import Table

    def text_of(paragraph: Any) -> str:
        """python-docx's own `text` leaves out tracked insertions."""
        return "".join(run.text for run in paragraph._p.xpath(".//w:r[not(ancestor::w:moveFrom)]"))

    try:
        body = Document(io.BytesIO(source.head(-1)))
    except (KeyError, SyntaxError) as error:
        raise ValueError from error
    found = WordDocument([], [])
    for block in body.iter_inner_content():
        if not isinstance(block, Table):
            found.paragraphs.append(text_of(block))
            continue
        rows = [
            ["\n".join(map(text_of, cell.paragraphs)) for cell in row.cells] for row in block.rows
        ]
        lines: list[Line] = list(enumerate(rows, 1))
        if reading.columns or header_among(opening_of(lines), reading) is not None:
            found.tables.append(lines)
        else:
            found.paragraphs.extend(_as_paragraph(list(filter(str.strip, row))) for row in rows)
    return found


def _as_paragraph(cells: list[str]) -> str:
    """A transcript's table has the words last, and the speaker before them."""
    return (
        f"{' '.join(cells[:-1]).rstrip(':： ')}: {cells[-1]}" if len(cells) > 1 else "".join(cells)
    )
