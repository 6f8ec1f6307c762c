"""A file of one label for each author, as MentalRiskES and eRisk publish them."""

from pathlib import Path

from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.studies.schemes import SchemeTree
from annotator.formats.posts.columns import exact_id, role_of
from annotator.formats.posts.reading import guarded
from annotator.formats.posts.records import BadRow, Place, Reading, Rejection, cell_text
from annotator.formats.posts.sources import Source, encoding_of, lines_of, sources_in
from annotator.formats.posts.tables import DELIMITERS, Lines, sheets, split_lines

MOST_AUTHORS = 1_000_000


def read_gold(path: Path, tree: SchemeTree, name: str = "") -> dict[str, str]:
    """Return each author's key. With no header, the first column is the author."""
    name = name or path.name
    gold: dict[str, str] = {}
    for source in guarded(sources_in(path, name), name):
        lines = [
            (number, [cell_text(cell).strip() for cell in cells])
            for number, cells in guarded(_lines(source), source.name)
            if not isinstance(cells, Refusal) and any(cell_text(cell).strip() for cell in cells)
        ]
        filled = sorted({at for _, cells in lines for at, cell in enumerate(cells) if cell})
        lines = [
            (number, [cells[at] for at in filled if at < len(cells)]) for number, cells in lines
        ]
        columns, start = _layout([cells for _, cells in lines[:30]], tree)
        for number, cells in lines[start:]:
            try:
                author, label = ([*cells, *[""] * max(columns)][column] for column in columns)
                _add(gold, exact_id(author), label, tree)
            except Refusal as cause:
                raise BadRow(Rejection(Place(source.name, number), cause)) from None
    if not gold:
        raise Refusal(gettext_noop("%(name)s needs two columns: an author and a label."), name=name)
    return gold


def _lines(source: Source) -> Lines:
    if source.head(4) == b"PK\3\4":
        yield from next(sheets(source, Reading()), ())
        return
    lines = list(lines_of(source, encoding_of(source, Reading())))
    delimiter = max(f"{DELIMITERS} ", key=lambda mark: sum(mark in line for line in lines))
    yield from split_lines(lines, delimiter, is_padded=True)


def _layout(rows: list[list[str]], tree: SchemeTree) -> tuple[tuple[int, int], int]:
    """Return the columns of the author and the label, and the first row of data."""
    for position, cells in enumerate(rows):
        roles = list(map(role_of, cells))
        author = next((roles.index(role) for role in ("author", "id") if role in roles), 0)
        if len(cells) > 1 and "labels" in roles:
            return (author, roles.index("labels")), position + 1
        if len(cells) == 2 and (tree.key_for(cells[1]) or cells[1][:1].isdecimal()):
            return (0, 1), position
    return (0, 1), len(rows)


def _as_number(label: str) -> str:
    """Spreadsheets write 1 as 1.0, 1,0 or 1.00E+00."""
    try:
        return cell_text(float(label.replace(",", ".")))
    except ValueError:
        return label


def _add(gold: dict[str, str], author: str, label: str, tree: SchemeTree) -> None:
    key = tree.key_for(label) or tree.key_for(_as_number(label))
    if not author or not key:
        raise Refusal(
            gettext_noop("Each row needs an author and one of these labels: %(keys)s."),
            keys=", ".join(tree.keys[:20]),
        )
    if gold.setdefault(author, key) != key:
        raise Refusal(gettext_noop("This author has another label on an earlier line."))
    if len(gold) > MOST_AUTHORS:
        raise Refusal(gettext_noop("A file of labels can have a million authors at most."))
