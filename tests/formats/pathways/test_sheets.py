from io import BytesIO
from xml.etree.ElementTree import fromstring

from docx import Document
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.formats.pathways.sheet import Cell, Figure, Sheet, lines_of, width_of, writable
from annotator.formats.pathways.svg import as_svg
from annotator.formats.pathways.word import as_word


def squeezed(text):
    return "".join(text.split())


@given(st.text())
def test_lines_keep_every_character_and_fit(text):
    lines = lines_of(text, 20)
    assert squeezed("".join(lines)) == squeezed(writable(text))
    assert all(width_of(line.rstrip()) <= 20 for line in lines)


@settings(max_examples=8)
@given(st.text())
def test_any_text_stays_text_in_both_files(noise):
    text = f"<script>&\x01{noise}"
    cells = [Cell(part, part.upper(), "", [text], is_missing=False) for part in "abcde"]
    sheet = Sheet("Title", "Draft", "Flagged", [text], [Figure("", cells)], "Caveat", "en")
    wanted = squeezed(writable(text))
    assert squeezed("".join(fromstring(as_svg(sheet)).itertext())).count(wanted) == 6
    [table] = Document(BytesIO(as_word(sheet))).tables
    assert sum(wanted in squeezed(slot.text) for row in table.rows for slot in row.cells) == 5
