"""Small files as their producers save them."""

import io
import zipfile

import xlsxwriter


def zipped(**files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name.replace("_", "."), content)
    return buffer.getvalue()


def workbook(*rows, stray=""):
    options = {"strings_to_formulas": False, "in_memory": True}
    with xlsxwriter.Workbook(buffer := io.BytesIO(), options) as book:
        book.add_worksheet().write_row(0, 0, ["Notes about this file"])
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        if stray:
            sheet.write(stray, "x")
    return buffer.getvalue()


def word(*paragraphs, table=()):
    from docx import Document

    document = Document()
    for text in paragraphs:
        document.add_paragraph(text)
    if table:
        grid = document.add_table(len(table), len(table[0]))
        for row, texts in zip(grid.rows, table, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()
