"""The report as a Word file."""

import io
from collections.abc import Sequence
from typing import Any

from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Inches, Pt, RGBColor

from annotator.formats.findings.drawing import WIDTH, as_png, as_svg
from annotator.formats.findings.sections import Cell, Figure, HeatMap, Section, Table, printable

GREY = RGBColor(0x59, 0x61, 0x6B)
# Word draws this in place of the PNG beside it, with the reader's fonts.
_SVG = """
    <a:extLst {namespaces}><a:ext uri="{{96DAC541-7B7A-43D3-8B79-37D633B846F1}}">
    <svgBlip xmlns="http://schemas.microsoft.com/office/drawing/2016/SVG/main" r:embed="{id}"/>
    </a:ext></a:extLst>
"""
_RULES = f"""
    <w:tblBorders {nsdecls("w")}><w:top w:val="single" w:sz="8"/><w:bottom w:val="single" w:sz="8"/>
    <w:insideH w:val="single" w:sz="2" w:color="DDDDDD"/></w:tblBorders>
"""


def word_report(title: str, subtitle: str, sections: Sequence[Section], language: str) -> bytes:
    document = Document()
    document.core_properties.title, document.core_properties.author = title[:255], "Pathways"
    document.core_properties.comments = ""
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = Cm(2.2)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(
        parse_xml(
            f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
        )
    )
    _set_language(document, language)
    document.add_heading(printable(title), 0)
    _paragraph(document, subtitle, is_note=True)
    for section in sections:
        document.add_heading(printable(section.title), 1)
        for sentence in section.says:
            _paragraph(document, sentence).paragraph_format.keep_with_next = bool(section.figure)
        if section.figure:
            _add_figure(document, section.figure, section.title)
        if not isinstance(section.figure, HeatMap):  # It holds its table's numbers.
            for table in filter(lambda table: table.rows, section.tables):
                _add_table(document, table)
        if section.rests_on:
            _paragraph(document, section.rests_on, is_note=True)
    document.save(output := io.BytesIO())
    return output.getvalue()


def _set_language(document: Any, language: str) -> None:
    """Word picks its own Chinese font once it knows that the text is Chinese."""
    normal = document.styles["Normal"].font
    normal.name, normal.size = "Calibri", Pt(10.5)
    for entry in document.styles.element.iter(qn("w:lang")):
        entry.set(qn("w:val"), "es-ES" if language == "es" else "en-GB")
        entry.set(qn("w:eastAsia"), "zh-CN")
    for entry in document.settings.element.iter(qn("w:themeFontLang")):
        entry.set(qn("w:eastAsia"), "zh-CN")


def _paragraph(document: Any, text: str, *, is_note: bool = False) -> Any:
    paragraph = document.add_paragraph()
    font = paragraph.add_run(printable(text)).font
    if is_note:
        font.size, font.color.rgb = Pt(9), GREY
    return paragraph


def _widths(table: Table) -> list[float]:
    """In inches. Each column gets room for its longest cell, as far as the page allows."""
    lengths = [min(26, max(len(row.name) for row in table.rows)) + 4.0]
    for at, heading in enumerate(table.head[1:]):
        longest = max(len(row.cells[at].text) + len(row.cells[at].aside) / 2 for row in table.rows)
        lengths.append(max(longest, min(len(heading.text), 12)) + 4)
    return [WIDTH * length / sum(lengths) for length in lengths]


def _add_figure(document: Any, figure: Figure, title: str) -> None:
    picture = document.add_picture(io.BytesIO(as_png(figure)), width=Inches(WIDTH))._inline
    picture.docPr.set("descr", printable(title))
    package = document.part.package
    name = package.next_partname("/word/media/figure%d.svg")
    part = Part(name, "image/svg+xml", as_svg(figure).encode(), package)
    relation = document.part.relate_to(part, RELATIONSHIP_TYPE.IMAGE)
    extension = _SVG.format(namespaces=nsdecls("a", "r"), id=relation)
    next(picture.iter(qn("a:blip"))).append(parse_xml(extension))


def _add_table(document: Any, table: Table) -> None:
    drawn = document.add_table(0, len(table.head))
    drawn._tbl.tblPr.find(qn("w:tblLook")).addprevious(parse_xml(_RULES))
    for column, width in zip(drawn.columns, _widths(table), strict=True):
        column.width = Inches(width)
    lines = [
        (table.head, 0),
        *(([Cell(row.name), *row.cells], row.key.count(".")) for row in table.rows),
    ]
    for number, (cells, depth) in enumerate(lines):
        line = drawn.add_row()
        for flag in ("cantSplit", *["tblHeader"] * (number == 0)):
            line._tr.get_or_add_trPr().append(parse_xml(f"<w:{flag} {nsdecls('w')}/>"))
        for at, (place, cell) in enumerate(zip(line.cells, cells, strict=True)):
            paragraph = place.paragraphs[0]
            layout = paragraph.paragraph_format
            layout.space_before = layout.space_after = Pt(1.5)
            layout.line_spacing, layout.keep_with_next = 1, number < 2
            layout.alignment = WD_ALIGN_PARAGRAPH.RIGHT if at else WD_ALIGN_PARAGRAPH.LEFT
            layout.left_indent = Pt(0 if at else 8 * depth)
            main = paragraph.add_run(printable(cell.text)).font
            main.size, main.bold = Pt(9), number == 0 or cell.is_notable
            if cell.aside:
                gap = "\n" if number == 0 or len(cells) > 4 else " "
                aside = paragraph.add_run(gap + printable(cell.aside)).font
                aside.size, aside.color.rgb = Pt(7.5), GREY
    document.add_paragraph().paragraph_format.space_after = Pt(0)
