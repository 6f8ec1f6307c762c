"""A diagram as a file to keep."""

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotator.domain.pathways.diagram import Box, Diagram
from annotator.domain.studies.schemes import SchemeTree
from annotator.formats.pathways.sheet import Cell, Figure, Sheet
from annotator.formats.pathways.svg import as_svg
from annotator.formats.pathways.word import as_word
from annotator.web.pathways.wording import WORDS
from annotator.web.tags import letter

WRITERS = {
    "svg": (as_svg, "image/svg+xml"),
    "docx": (as_word, "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
}


def sheet_of(diagram: Diagram, tree: SchemeTree, *, title: str, status: str) -> Sheet:
    language = get_language()

    def cell(box: Box) -> Cell:
        part = box.place.part
        return Cell(
            part,
            title=f"{letter(part)} {tree.name_of(part, language)}",
            subtypes=" · ".join(tree.name_of(key, language) for key in box.subtypes),
            statements=[str(WORDS["absence"][box.absence])] if box.absence else box.statements,
            is_missing=bool(box.absence),
        )

    is_single = len(diagram.chains) == 1
    return Sheet(
        title,
        status,
        warning=_("Flagged for risk"),
        flagged=[sentence.text for sentence in diagram.flagged],
        figures=[
            Figure("" if is_single else f"{_('Chain')} {number}", list(map(cell, boxes)))
            for number, boxes in diagram.chains
        ],
        caveat=_("A formulation of one text. It is not a diagnosis or a risk assessment."),
        language=diagram.language,
    )


def as_download(sheet: Sheet, kind: str, name: str) -> HttpResponse:
    if kind not in WRITERS:
        raise Http404
    write, content_type = WRITERS[kind]
    disposition = content_disposition_header(True, f"{name}.{kind}")
    return HttpResponse(write(sheet), content_type, headers={"Content-Disposition": disposition})
