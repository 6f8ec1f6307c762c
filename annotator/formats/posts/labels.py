"""Labels in a plain table: a cell that names them, or a column of 0 and 1 for each."""

import json
import re
from collections.abc import Sequence
from typing import Any

from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.studies.schemes import SchemeTree, builtin_names, builtin_scheme
from annotator.formats.posts.columns import folded
from annotator.formats.posts.records import MISFIT, Row, cell_text

_YES = {"1", "1.0", "1,0", "true", "yes", "y", "x", "是", "sí", "si", "verdadero"}
_NO = {"0", "0.0", "0,0", "false", "no", "n", "否", "falso", ""}
_NOT_LABELLED = {"", "n/a", "na", "#n/a", "nan", "null"}
# doccano joins labels with one "#". PaddleNLP's paths have two.
_SEPARATORS = re.compile(r"[,;|，；、\n]|(?<=[^#\s])#(?=[^#\s])")
_LABEL_LIKE = re.compile(
    r"label|categor|etiqueta|标签|类别|分类|^(class|clase|sentiment|emotion|target|tag|code|annotation)(e?s)?$"
)
_ABOUT_PEOPLE = re.compile(r"sex|gender|genero|male|consent|complete|finished|group|性别|同意|^id$")


def label_names(value: Any, tree: SchemeTree | None) -> list[str] | None:
    """Read a list, or names with separators. None means that the row is not labelled."""
    if isinstance(value, dict) or (
        isinstance(value, list) and any(isinstance(entry, dict | list) for entry in value)
    ):
        raise Refusal(MISFIT)
    if isinstance(value, list):
        return [name for entry in value if (name := cell_text(entry).strip())]
    text = cell_text(value).strip()
    if text and tree and tree.key_for(text):
        return [text]
    if text.lower() in _NOT_LABELLED:
        return None
    if text.startswith("[") and text.endswith("]"):
        try:
            return label_names(json.loads(text), tree)
        except ValueError, RecursionError:  # pandas writes lists with single quotes.
            text = re.sub("['\"]", "", text[1:-1])
    return [name.strip() for name in _SEPARATORS.split(text) if name.strip()] or None


def _flag_text(value: Any) -> str:
    return cell_text(value).strip().lower()


def ticked(row: Row, columns: Sequence[str]) -> list[str] | None:
    cells = {column: _flag_text(row.get(column)) for column in columns}
    for column, cell in cells.items():
        if cell not in _YES and cell not in _NO:
            raise Refusal(gettext_noop("“%(column)s” must be 0 or 1."), column=column)
    return [name for name in cells if cells[name] in _YES] if any(cells.values()) else None


def binary_among(columns: Sequence[str], sample: Sequence[Row]) -> list[str]:
    return [
        column
        for column in columns
        if all(_flag_text(row.get(column)) in _YES | _NO for row in sample)
        and any(_flag_text(row.get(column)) for row in sample)
    ]


def _is_builtin_label(name: str) -> bool:
    return any(builtin_scheme(scheme).key_for(name) for scheme in builtin_names())


def flag_columns(
    columns: Sequence[str], binary: Sequence[str], tree: SchemeTree | None
) -> list[str]:
    """With no scheme to go by, 0/1 columns are labels only in a file that holds nothing else."""
    if not tree:
        doubtful = [
            name for name in columns if name not in binary or _ABOUT_PEOPLE.search(folded(name))
        ]
        if len(binary) > 1 and not doubtful:
            return list(binary)
        is_known = any(map(_is_builtin_label, binary))
        return [name for name in binary if is_known and name not in doubtful]
    flags = [column for column in columns if tree.key_for(column)]
    if not set(flags) & set(binary):  # A column of prose that happens to share a label's name.
        flags = []
    among = columns[columns.index(flags[0]) : columns.index(flags[-1])] if flags else []
    for column in binary:
        if column in flags or _ABOUT_PEOPLE.search(folded(column)):
            continue
        if column in among or _is_builtin_label(column):
            raise Refusal(
                gettext_noop(
                    "The column “%(column)s” looks like a label, but the scheme “%(scheme)s” "
                    "has none of that name. Choose another scheme, or rename the column."
                ),
                column=column,
                scheme=tree.name,
            )
    return flags


def seems_labels(column: str, sample: Sequence[Row], tree: SchemeTree | None) -> bool:
    cells = (cell_text(row.get(column)).strip() for row in sample[:200])
    names = {cell for cell in cells if cell.lower() not in _NOT_LABELLED and cell != "[]"}
    if names and _LABEL_LIKE.search(folded(column)):
        return True
    return bool(
        tree and names and all(tree.key_for(name) and not name.isdecimal() for name in names)
    )
