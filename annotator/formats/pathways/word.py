"""A sheet as one page of a Word document."""

from io import BytesIO
from typing import Any

from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor

from annotator.formats.pathways.sheet import (
    ALARM,
    INK,
    MUTED,
    Cell,
    Figure,
    Sheet,
    lines_of,
    writable,
)

# In points. The page is A4, and what is on it also fits US Letter.
PAGE_WIDTH, PAGE_HEIGHT, MARGIN, ROOM = 595, 842, 36, 730
WIDTH = PAGE_WIDTH - 2 * MARGIN
ARROW, PADDING, BETWEEN = 20, 12, 4
# Words are never cut to fit: below the last size, the sheet runs on to a second page.
SIZES = (11, 10, 9, 8, 7, 6)
LEADING = 1.3


def as_word(sheet: Sheet) -> bytes:
    size = next((size for size in SIZES if _height(sheet, size) <= ROOM), SIZES[-1])
    document = Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = sheet.title, "Pathways", ""
    section = document.sections[0]
    section.page_width, section.page_height = Pt(PAGE_WIDTH), Pt(PAGE_HEIGHT)
    section.left_margin = section.right_margin = Pt(MARGIN)
    section.top_margin = section.bottom_margin = Pt(MARGIN)
    style = document.styles["Normal"]
    style.font.name, style.font.size = "Arial", Pt(size)
    style.paragraph_format.space_after = Pt(0)
    style.paragraph_format.line_spacing = Pt(size * LEADING)  # Exact, whatever font shows Chinese.

    title = document.add_heading(level=1)
    title.paragraph_format.space_before, title.paragraph_format.line_spacing = Pt(0), Pt(24)
    _write(title, sheet.title, is_bold=True)
    _write(document.add_paragraph(), sheet.status, MUTED)
    if sheet.flagged:
        _write(_spaced(document, size), sheet.warning, ALARM, is_bold=True)
        for sentence in sheet.flagged:
            _write(document.add_paragraph(), sentence, ALARM)
    for figure in sheet.figures:
        _write(_spaced(document, size), figure.title, is_bold=True)
        _draw(document, figure)
    _write(_spaced(document, size), sheet.caveat, MUTED)
    document.save(file := BytesIO())
    return file.getvalue()


def _widths(figure: Figure) -> list[float]:
    return [share * (WIDTH - 2 * ARROW) for share in figure.shares()]


def _height(sheet: Sheet, size: int) -> float:
    def lines(width: float, *texts: str) -> int:
        return sum(len(lines_of(text, width / size)) for text in texts)

    total: float = 4 + lines(WIDTH, sheet.status, sheet.caveat, *sheet.flagged)
    for figure in sheet.figures:
        total += 2
        for row in figure.rows:
            total += 2 + max(
                lines(width - PADDING, cell.title, cell.subtypes, *cell.statements)
                + len(cell.statements) * BETWEEN / size
                for cell, width in zip(row, _widths(figure), strict=False)
                if cell
            )
    return 24 + total * size * LEADING


def _spaced(holder: Any, points: int) -> Any:
    paragraph = holder.add_paragraph()
    paragraph.paragraph_format.space_before = Pt(points)
    return paragraph


def _write(paragraph: Any, text: str, colour: str = INK, *, is_bold: bool = False) -> None:
    run = paragraph.add_run(writable(text))
    run.bold, run.font.color.rgb = is_bold, RGBColor.from_string(colour)


def _draw(document: Any, figure: Figure) -> None:
    """A table, so that the words can be edited. Arrows have rows and columns of their own."""
    first, second, third = _widths(figure)
    table = document.add_table(rows=0, cols=5)
    table.autofit = False
    for column, width in zip(table.columns, (first, ARROW, second, ARROW, third), strict=True):
        column.width = Pt(width)
    for number, row in enumerate(figure.rows):
        above = table.add_row().cells if number else None
        slots = table.add_row().cells
        for column, cell in enumerate(row):
            if not cell:
                continue
            _box(slots[2 * column], cell)
            if cell.part in ("b", "c"):
                _arrow(slots[2 * column - 1], "→")
            elif cell.part == "d" and above:
                _arrow(above[2 * column], "↑")


def _arrow(slot: Any, sign: str) -> None:
    slot.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.CENTER
    _write(slot.paragraphs[0], sign, MUTED, is_bold=True)


def _box(slot: Any, cell: Cell) -> None:
    _write(slot.paragraphs[0], cell.title, cell.hue, is_bold=True)
    if cell.subtypes:
        _write(slot.add_paragraph(), cell.subtypes, cell.hue)
    for text in cell.statements:
        _write(_spaced(slot, BETWEEN), text, MUTED if cell.is_missing else INK)
    slot.paragraphs[0].paragraph_format.space_before = Pt(3)
    slot.paragraphs[-1].paragraph_format.space_after = Pt(3)
    # python-docx has no call for a cell's borders.
    line = {"val": "dashed" if cell.is_missing else "single", "sz": "8", "color": cell.hue}
    borders = OxmlElement("w:tcBorders")
    for side in ("top", "left", "bottom", "right"):
        borders.append(OxmlElement(f"w:{side}", {qn(f"w:{key}"): own for key, own in line.items()}))
    slot._tc.get_or_add_tcPr().append(borders)
