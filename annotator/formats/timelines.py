"""A timeline as one exported row: its messages joined into one text, with their places in it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from annotator.formats.datasets.rows import MessageRow, PostRow
from annotator.formats.posts.records import Row


def with_messages(
    row: PostRow, messages: Sequence[Mapping[str, Any]], onset_post: int | None
) -> PostRow:
    """Each message has "post", "id", "date" and "text". `onset` counts messages from 1."""
    placed, start = [], 0
    for message in messages:
        end = start + len(message["text"])
        placed.append(
            MessageRow(
                post=message["post"], id=message["id"], date=message["date"], start=start, end=end
            )
        )
        start = end + 1
    text = "\n".join(message["text"] for message in messages)
    posts = [message["post"] for message in messages]
    return row | {
        "text": text,
        "units": [row["units"][0] | {"start": 0, "end": len(text), "text": text}],
        "messages": placed,
        "onset": posts.index(onset_post) + 1 if onset_post in posts else None,
    }


def message_texts(row: Mapping[str, Any]) -> list[str]:
    return [row["text"][message["start"] : message["end"]] for message in row["messages"]]


def unfolded(rows: Iterator[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """Yield a row for each message. The onset's row, or else the first, carries the labels."""
    for number, row in rows:
        try:
            parts = list(_message_rows(row))
        except LookupError, TypeError, ValueError:
            parts = [{}]  # The reader rejects it, with its line.
        yield from ((number, part) for part in parts)


def _message_rows(row: Row) -> Iterator[Row]:
    for number, (message, text) in enumerate(
        zip(row["messages"], message_texts(row), strict=True), 1
    ):
        part = {name: row.get(name) for name in ("author", "split")}
        part |= {"id": message["id"], "date": message["date"], "text": text, "units": []}
        if number == (row.get("onset") or 1):
            unit = {"start": 0, "end": len(text), "labels": row["units"][0]["labels"]}
            part |= {name: row[name] for name in ("status", "reason", "raters") if name in row}
            part |= {"units": [unit], "is_onset": bool(row.get("onset"))}
        yield part
