"""Which column holds what. Only plain names are taken at their word; the rest is asked for."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.posts.speakers import role_named
from annotator.formats.posts.dates import AmbiguousDate, order_shown_by, parse_date
from annotator.formats.posts.records import NotPosts, Reading, Row, cell_text

# Likeliest first. Letter case, accents, spaces and underscores do not count.
NAMES = {
    "text": "text content comment body message post sentence tweet fulltext selftext posttext "
    "utterance utterancetext 正文 微博正文 内容 文本 评论 评论内容 微博内容 帖子 "
    "texto contenido mensaje comentario publicacion",
    "id": "id postid messageid commentid tweetid 编号 序号 identificador",
    "author": "author authorid userid user username nick uid 作者 用户 用户id 用户名 昵称 "
    "autor usuario",
    "date": "date createdat datetime writtenat 日期 发布时间 fecha",
    "labels": "labels label 标签 etiquetas etiqueta",
    "annotator": "annotator rater coder 标注员 标注者 anotador evaluador",
    "split": "split 划分 particion",
    "language": "language lang 语言 idioma",
    "summary": "summary 摘要 resumen",
    "speaker": "speaker interlocutor 说话人 发言人 hablante",
    "conversation": "conversation conversationid threadid transcriptid dialogueid dialogid chatid "
    "对话id 会话id conversacion",
    "turn": "turn turnid turnindex utteranceid 轮次 turno",
    "reply_to": "replyto replytoid inreplyto inreplytoid",
}
# These may mean something else, so they are taken only where their cells bear them out.
DOUBTFUL_NAMES = {
    "date": "timestamp time 时间",
    "speaker": "role 角色 rol",
    "conversation": "session sessionid sesion",
    "reply_to": "parentid",
}
ROLES = tuple(NAMES)
SPLITS = {
    name: split
    for split, names in {
        "train": "train training 训练 训练集 entrenamiento",
        "validation": "validation valid val dev 验证 验证集 validacion",
        "test": "test testing 测试 测试集 prueba",
    }.items()
    for name in names.split()
}
_ROLE_OF = {name: role for role, names in NAMES.items() for name in names.split()}
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d", re.IGNORECASE)

Roles = dict[str, list[str]]  # Only labels can have several columns.


class NoTextColumn(NotPosts):
    def __init__(self) -> None:
        super().__init__(
            gettext_noop(
                "No column is called “text”. Choose the column that holds the posts "
                "(--map text=NAME), or name the columns of a file with no header (--columns)."
            )
        )


def column_names(listed: str) -> list[str]:
    return [name.strip() for name in re.split("[,，]", listed)] if listed else []


def folded(name: str) -> str:
    return _folded(name[:100])


@lru_cache(maxsize=512)
def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name.casefold()))


def role_of(name: str) -> str | None:
    return _ROLE_OF.get(folded(name))


def exact_id(value: Any) -> str:
    if type(value) is int:
        return str(value)
    text = cell_text(value).strip()
    is_rounded = "+" in text and _ROUNDED.fullmatch(text)
    if is_rounded or (isinstance(value, float) and abs(value) >= 1e15):
        raise Refusal(
            gettext_noop("A spreadsheet has rounded this long id. Save that column as text.")
        )
    is_from_pandas = text.endswith(".0") and text[:-2].isdecimal()
    return text[:-2] if is_from_pandas else text


def column_called(name: str, columns: Sequence[str]) -> str:
    """By its name, or by its number, as in "#3"."""
    if name in columns:
        return name
    numbered = {f"#{number}": column for number, column in enumerate(columns, 1)}
    alike = (column for column in columns if folded(column) == folded(name) != "")
    if column := numbered.get(name) or next(alike, ""):
        return column
    raise Refusal(gettext_noop("The file has no column called “%(name)s”."), name=name)


def roles_in(sample: Sequence[Row], reading: Reading, own: Mapping[str, str]) -> Roles:
    """The user's choices come first, then the producer's `own`, then the columns' names."""
    columns = reading.found.columns
    roles = {role: _chosen(role, name, columns) for role, name in reading.roles.items()}
    free = [column for column in columns if not any(column in some for some in roles.values())]
    for role, listed in own.items():
        roles.setdefault(role, [column for column in column_names(listed) if column in free])
    by_name = {
        folded(column): column
        for column in reversed(columns)
        if not any(column in some for some in roles.values())
    }
    for role in (role for role in ROLES if role not in roles):
        names = [*NAMES[role].split(), *DOUBTFUL_NAMES.get(role, "").split()]
        guesses = (by_name[name] for name in names if name in by_name)
        roles[role] = [one for one in guesses if _fits(role, one, sample, roles, reading)][:1]
    is_paddles = roles["text"] == ["content"] and set(columns) <= {
        "id",
        "content",
        "title",
        "split",
    }
    if is_paddles and "summary" not in reading.roles and "title" in free:
        roles["summary"] = ["title"]  # PaddleNLP's name for it.
    return {role: roles[role] for role in ROLES if roles[role]}


def _chosen(role: str, name: str, columns: Sequence[str]) -> list[str]:
    is_one = name and (role != "labels" or name in columns)
    return [column_called(one, columns) for one in ([name] if is_one else column_names(name))]


def _fits(role: str, column: str, sample: Sequence[Row], roles: Roles, reading: Reading) -> bool:
    """A guess that would reject every row, or that the cells contradict, is no guess."""
    if role not in {"split", "turn", *DOUBTFUL_NAMES}:
        return True
    cells = [cell for row in sample if (cell := cell_text(row.get(column)).strip())]
    is_plain = role_of(column) == role
    match role:
        case "date":
            return _are_dates(cells, reading.date_order, is_plain=is_plain)
        case "split":
            return not cells or any(folded(cell) in SPLITS for cell in cells)
        case "speaker":
            return is_plain or (len(set(cells)) > 1 and all(map(role_named, cells)))
        case "conversation":
            return is_plain or bool(roles["speaker"])
        case "turn":
            return bool(roles["conversation"]) and all(cell.isdecimal() for cell in cells)
    ids = {cell_text(row.get(name)).strip() for row in sample for name in roles["id"]}
    has_openings = len(cells) < len(sample)
    return bool(ids) and (is_plain or (has_openings and not ids.isdisjoint(cells)))


def _are_dates(cells: Sequence[str], order: str, *, is_plain: bool) -> bool:
    order = order or order_shown_by(cells)

    def is_date(cell: str) -> bool:
        try:
            parse_date(cell, order=order)
        except Refusal as refusal:
            return is_plain and isinstance(refusal, AmbiguousDate)
        return (
            is_plain or len(cell.partition(".")[0]) > 8 or not cell.replace(".", "", 1).isdecimal()
        )

    if is_plain:
        return not cells or any(map(is_date, cells))
    return sum(map(is_date, cells[:100])) > len(cells[:100]) / 2
