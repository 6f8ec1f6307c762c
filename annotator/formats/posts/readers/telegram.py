"""Telegram Desktop's result.json, of one chat or a whole account."""

from collections.abc import Iterator
from typing import Any

from ijson import ObjectBuilder

from annotator.formats.posts.records import Producer, Row, Rows, cell_text

CHATS = ("", "chats.list.item.", "left_chats.list.item.")


def is_export(paths: Row) -> bool:
    return "chats.list" in paths or "left_chats.list" in paths or "messages.item.type" in paths


def messages(events: Iterator[tuple[str, str, Any]]) -> Rows:
    """Yield each message with its chat's id, since message ids repeat between chats."""
    ids, starts = ({f"{chat}{name}" for chat in CHATS} for name in ("id", "messages.item"))
    chat, builder, number = "", None, 0
    for path, event, value in events:
        if path in ids:
            chat = value
        elif path in starts and event == "start_map":
            builder = ObjectBuilder()
        if builder:
            builder.event(event, value)
            if path in starts and event == "end_map":
                number += 1
                yield number, builder.value | {"chat": chat}
                builder = None


def _flatten(row: Row) -> Row | None:
    if row.get("type") != "message" or "forwarded_from" in row:
        return None
    parts = row.get("text", "")
    text = "".join(part if isinstance(part, str) else part.get("text", "") for part in parts)
    if not text.strip():
        return None
    author = cell_text(row.get("from_id"))
    return {
        "text": text,
        "id": f"{row['chat']}:{row['id']}",
        "from_id": f"user{author}" if author.isdecimal() else author,
        "date": row.get("date_unixtime") or row.get("date"),
    }


TELEGRAM = Producer("Telegram", {"author": "from_id", "date": "date"}, _flatten)
