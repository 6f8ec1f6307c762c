"""A file of one label for each author, as MentalRiskES and eRisk publish them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.studies.schemes import SchemeTree
from annotator.formats.posts.columns import exact_id, folded, role_of
from annotator.formats.posts.office import sheets
from annotator.formats.posts.records import BadRow, Place, Reading, Rejection, cell_text
from annotator.formats.posts.sources import (
    Source,
    encoding_of,
    guarded,
    lines_of,
    opening_lines,
    sources_in,
)
from annotator.formats.posts.tables import DELIMITERS, Lines, split_lines

MOST_AUTHORS = 1_000_000
_SUBJECT = re.compile(r"\w*subject_?\w+", re.IGNORECASE)


def read_gold(path: Path, tree: SchemeTree, name: str = "") -> dict[str, str]:
    """Return each author's key. With no header, the first column is the author."""
    name = name or path.name
    return _gold_of(guarded(sources_in(path, name, []), name), tree, name)


def gold_inside(path: Path, tree: SchemeTree, name: str) -> dict[str, str]:
    """A corpus's folder may hold its labels. With several such files, the user must choose."""

    def holds_labels(source: Source) -> bool:
        with suppress(Refusal, UnicodeError):
            is_table = source.name != name and source.path.suffix.lower() in (".txt", ".csv")
            return is_table and is_gold(opening_lines(source, "utf-8"))
        return False

    if sum(map(holds_labels, guarded(sources_in(path, name, []), name))) != 1:
        return {}
    return _gold_of(filter(holds_labels, sources_in(path, name, [])), tree, name)


def _gold_of(sources: Iterable[Source], tree: SchemeTree, name: str) -> dict[str, str]:
    gold: dict[str, str] = {}
    for source in sources:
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


def is_gold(opening: Sequence[str]) -> bool:
    """MentalRiskES's has a header and no column of text. eRisk's has "subject7 1" on each line."""
    rows = [re.split(r"[,;\s]+", line.strip()) for line in opening]
    if not rows or len(rows[0]) < 2 or any(_role_of(name) == "text" for name in rows[0]):
        return False
    is_about_subjects = all(_SUBJECT.fullmatch(row[0]) for row in rows[1:]) and len(rows) > 1
    if _role_of(rows[0][0]) == "author":
        has_labels = len(rows[0]) == 2 and _role_of(rows[0][1]) == "labels"
        is_numeric = all(re.search(r"[,;\t][\d.]+(?:[,;\t]|$)", line) for line in opening[1:])
        return has_labels or (is_about_subjects and is_numeric and " " not in "".join(opening))
    return is_about_subjects and all(len(row) == 2 and row[1] in ("0", "1") for row in rows)


def _role_of(name: str) -> str | None:
    """In a file that is known to hold labels, these names leave no doubt."""
    others = {"subject": "author", "class": "labels", "category": "labels", "类别": "labels"}
    return others.get(folded(name)) or role_of(name)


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
        roles = list(map(_role_of, cells))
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
