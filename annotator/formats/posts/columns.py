"""Which column holds what, and a plain row as a record."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.studies.schemes import builtin_names, builtin_scheme
from annotator.formats.posts.dates import order_shown_by, parse_date
from annotator.formats.posts.records import Reading, Record, Row, cell_text

# Likeliest first. Letter case, accents, spaces and underscores do not count.
NAMES = {
    "text": "text content comment body message post sentence tweet fulltext selftext posttext "
    "utterance 正文 内容 文本 评论 评论内容 微博内容 帖子 texto contenido mensaje comentario publicacion",
    "id": "id postid messageid commentid tweetid 编号 序号 identificador",
    "author": "author authorid userid user username nick subject uid 作者 用户 用户id 用户名 昵称 "
    "autor usuario",
    "date": "date createdat datetime timestamp writtenat time 日期 时间 发布时间 fecha",
    "labels": "labels label category categories class 标签 类别 etiquetas etiqueta categoria",
    "annotator": "annotator rater coder 标注员 标注者 anotador evaluador",
    "split": "split 划分 particion",
    "language": "language lang 语言 idioma",
    "summary": "summary 摘要 resumen",
}
ROLES = tuple(NAMES)
_ROLE_OF = {name: role for role, names in NAMES.items() for name in names.split()}
_YES = {"1", "1.0", "1,0", "true", "yes", "y", "x", "是", "sí", "si", "verdadero"}
_NO = {"0", "0.0", "0,0", "false", "no", "n", "否", "falso", ""}
_SEPARATORS = re.compile(r"[,;|，；、\n]")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d", re.IGNORECASE)


def column_names(listed: str) -> list[str]:
    return [name.strip() for name in re.split("[,，]", listed)] if listed else []


def folded(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name[:100].casefold()))


def role_of(name: str) -> str | None:
    return _ROLE_OF.get(folded(name))


def exact_id(value: Any) -> str:
    text = cell_text(value).strip()
    if (isinstance(value, float) and abs(value) >= 1e15) or _ROUNDED.fullmatch(text):
        raise Refusal(
            gettext_noop("A spreadsheet has rounded this long id. Save that column as text.")
        )
    return (
        text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text
    )  # As pandas saves it.


def label_names(value: Any, reading: Reading) -> list[str] | None:
    """Read a list, or names with separators. None means that the row is not labelled."""
    if isinstance(value, list):
        return [name for entry in value if (name := cell_text(entry).strip())]
    text = cell_text(value).strip()
    if reading.tree and reading.tree.key_for(text):
        return [text]
    if text.startswith("[") and text.endswith("]"):
        try:
            return label_names(json.loads(text), reading)
        except ValueError, RecursionError:  # pandas writes lists with single quotes.
            text = re.sub("['\"]", "", text[1:-1])
    return [name.strip() for name in _SEPARATORS.split(text) if name.strip()] or None


class PlainRows:
    """Turns rows into records, with roles guessed from the first of them."""

    def __init__(self, sample: Sequence[Row], reading: Reading) -> None:
        self.reading = reading
        reading.found_columns = columns = list(dict.fromkeys(key for row in sample for key in row))
        reading.found_roles = self.roles = _roles(columns, reading)
        if "text" not in self.roles:
            raise NoTextColumn
        if not reading.wants_labels:
            wanted = {"text", "id", *(("author", "date") if reading.wants_authors else ())}
            self.roles = {role: self.roles[role] for role in self.roles.keys() & wanted}
        others = [column for column in columns if column not in self.roles.values()]
        wants_flags = reading.wants_labels and "labels" not in self.roles
        self.flags = _flag_columns(others, sample, reading) if wants_flags else []
        self.used = {*self.roles.values(), *self.flags}
        dates = (row.get(self.roles.get("date", "")) for row in sample)
        self.date_order = reading.date_order or order_shown_by(dates)

    def __call__(self, row: Row) -> Record:
        values = {role: row.get(column) for role, column in self.roles.items()}
        if self.roles["text"] not in row or isinstance(values["text"], dict | list):
            raise Refusal(gettext_noop("The row has no text."))
        record = Record(cell_text(values["text"]), exact_id(values.get("id")))
        record.author = exact_id(values.get("author"))
        if "date" in values:
            record.written_at = parse_date(values["date"], self.reading.time_zone, self.date_order)
        if not self.reading.wants_labels:
            return record
        record.split = cell_text(values.get("split"))
        record.language = cell_text(values.get("language"))
        if summary := cell_text(values.get("summary")).strip():
            record.summaries = {"": summary}
        record.extra = {column: row[column] for column in row if column not in self.used}
        # A later line of JSON may bring a field that the first thousand lacked.
        late = (row[column] for column in record.extra if _ROLE_OF.get(column) == "labels")
        labels = (
            values.get("labels") if "labels" in values or self.reading.roles else next(late, None)
        )
        names = self._ticked(row) if self.flags else label_names(labels, self.reading)
        if names is not None:
            record.label_whole(names, cell_text(values.get("annotator")).strip())
        return record

    def _ticked(self, row: Row) -> list[str] | None:
        cells = {column: _flag_text(row.get(column)) for column in self.flags}
        for column, cell in cells.items():
            if cell not in _YES and cell not in _NO:
                raise Refusal(gettext_noop("“%(column)s” must be 0 or 1."), column=column)
        return [name for name in cells if cells[name] in _YES] if any(cells.values()) else None


class NoTextColumn(Refusal):
    def __init__(self) -> None:
        super().__init__(
            gettext_noop(
                "No column is called “text”. Choose the column that holds the posts "
                "(--map text=NAME), or name the columns of a file with no header (--columns)."
            )
        )


def _roles(columns: Sequence[str], reading: Reading) -> dict[str, str]:
    by_name = {folded(column): column for column in reversed(columns)}
    roles = {}
    for role, names in NAMES.items():
        guesses = (by_name[name] for name in names.split() if name in by_name)
        free = (column for column in guesses if column not in reading.roles.values())
        roles[role] = next(free, "")
    if folded(roles["text"]) == "content" and by_name.keys() <= {"id", "content", "title", "split"}:
        roles["summary"] = by_name.get("title", "")  # PaddleNLP's name for it.
    return {
        role: column for role, column in (roles | _chosen(reading.roles, by_name)).items() if column
    }


def _chosen(roles: Mapping[str, str], by_name: Mapping[str, str]) -> dict[str, str]:
    for column in filter(None, roles.values()):
        if folded(column) not in by_name:
            raise Refusal(gettext_noop("The file has no column called “%(name)s”."), name=column)
    return {role: column and by_name[folded(column)] for role, column in roles.items()}


def _flag_text(value: Any) -> str:
    return cell_text(value).strip().lower()


def _flag_columns(columns: Sequence[str], sample: Sequence[Row], reading: Reading) -> list[str]:
    """Find labels given as one 0/1 column each."""
    values = {column: {_flag_text(row.get(column)) for row in sample} for column in columns}
    binary = [column for column in columns if {""} != values[column] <= _YES | _NO]
    if not reading.tree:
        return binary
    flags = [column for column in columns if reading.tree.key_for(column)]
    if not set(flags) & set(binary):  # A column of prose that happens to share a label's name.
        flags = []
    among = columns[columns.index(flags[0]) : columns.index(flags[-1])] if flags else []
    for column in binary:
        is_label = any(builtin_scheme(name).key_for(column) for name in builtin_names())
        if column not in flags and (is_label or column in among):
            raise Refusal(
                gettext_noop(
                    "The column “%(column)s” looks like a label, but the scheme “%(scheme)s” "
                    "has none of that name. Choose another scheme, or rename the column."
                ),
                column=column,
                scheme=reading.tree.name,
            )
    return flags
