"""Words and numbers that the findings and the methods share, in the reader's language."""

from collections.abc import Sequence

from django.utils.formats import number_format
from django.utils.translation import gettext_lazy as _

from annotator.formats.findings.sections import Cell, Row, Table

SCOPES = {
    "overall": _("Overall"),
    "parents": _("Main labels"),
    "children": _("Subtypes"),
    "chains": _("Chains"),
    "with_suggestions": _("With suggestions"),
    "without_suggestions": _("Without suggestions"),
    "imported": _("Imported answers"),
}


def count(number: int) -> str:
    return number_format(number, force_grouping=True)


def decimal(value: float | None, places: int = 2) -> str:
    return "–" if value is None else number_format(f"{value:z.{places}f}", places)


def percentage(share: float, places: int = 1) -> str:
    return f"{decimal(100 * share, places)}%"


def table(head: Sequence[str], rows: Sequence[Row]) -> Table:
    return Table(list(map(Cell, head)), rows)
