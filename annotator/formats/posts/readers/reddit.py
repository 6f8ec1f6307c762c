"""Pushshift's and Arctic Shift's submissions and comments."""

from annotator.formats.posts.dates import parse_date
from annotator.formats.posts.records import Record, Row, cell_text

GONE = ("", "[deleted]", "[removed]")


def is_dump(row: Row) -> bool:
    return "created_utc" in row and bool({"body", "selftext"} & row.keys())


def read(row: Row) -> Record | None:
    is_comment = "body" in row
    parts = [
        cell_text(row.get(name)) for name in (["body"] if is_comment else ["title", "selftext"])
    ]
    text = "\n".join(part for part in parts if part.strip() not in GONE)
    if not text:
        return None
    author = cell_text(row.get("author"))
    return Record(
        text,
        id=("t1_" if is_comment else "t3_") + cell_text(row["id"]),
        author="" if author in GONE else author,
        written_at=parse_date(row["created_utc"]),
        extra={name: row[name] for name in ("subreddit", "link_id", "parent_id") if name in row},
    )
