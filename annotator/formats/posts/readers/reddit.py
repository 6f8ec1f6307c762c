"""Pushshift's and Arctic Shift's submissions and comments."""

from annotator.formats.posts.columns import role_of
from annotator.formats.posts.records import Producer, Row, cell_text, without_entities

GONE = ("", "[deleted]", "[removed]", "[deleted by user]", "[removed by reddit]")
ROLES = {
    **{role: role for role in ("text", "id", "author")},
    "date": "created_utc",
    "conversation": "link_id",
    "reply_to": "parent_id",
}


def is_dump(row: Row) -> bool:
    return "created_utc" in row and bool({"body", "selftext"} & row.keys())


def producer(first: Row) -> Producer:
    """Of a dump's hundred fields, few say anything about the post. A table's were all chosen."""
    if len(first) < 20:
        return Producer(
            "Reddit", ROLES, _flatten, extras=first.keys() - {"title", "body", "selftext"}
        )
    labels = [name for name in first if role_of(name) == "labels"]
    return Producer(
        "Reddit", ROLES, _flatten, extras=["subreddit", "score", "link_flair_text", *labels]
    )


def _is_gone(text: str) -> bool:
    return len(text) < 30 and text.strip().lower().replace("[ ", "[").replace(" ]", "]") in GONE


def _flatten(row: Row) -> Row | None:
    is_comment = bool(row.get("body")) or "selftext" not in row
    parts = [
        cell_text(row.get(name)) for name in (["body"] if is_comment else ["title", "selftext"])
    ]
    text = without_entities("\n".join(part for part in parts if not _is_gone(part)))
    if not text:
        return None
    author, name = cell_text(row.get("author")), cell_text(row.get("id"))
    name = name and ("t1_" if is_comment else "t3_") + name
    return row | {
        "text": text.replace("&#x200B;", ""),  # Its editor's empty paragraph, escaped twice.
        "id": name,
        "author": "" if _is_gone(author) else author,
        "link_id": row.get("link_id") if is_comment else name,
        "parent_id": row.get("parent_id") or row.get("link_id") if is_comment else "",
    }
