"""What writers are given, and the formats with a row for each post."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import batched
from pathlib import Path
from typing import Any

import orjson

from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.studies.schemes import SchemeTree
from annotator.formats.posts.records import Row

TURN_FIELDS = ("conversation", "turn", "speaker", "replies_to")


@dataclass(frozen=True)
class Export:
    name: str
    digest: str
    tree: SchemeTree
    posts: Callable[[], Iterator[Row]]  # Each call starts again. docs/files.md has the fields.
    with_raters: bool = False


class UnwritablePost(Refusal):
    def __init__(self, post: Row) -> None:
        super().__init__(
            gettext_noop("Post %(id)s is too long for this format. Choose another format."),
            id=post["id"],
        )


def write_lines(rows: Iterable[Any], path: Path) -> None:
    with path.open("wb") as file:
        for row in rows:
            try:
                line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE, default=str)
            except orjson.JSONEncodeError:  # A user's own field, such as an id beyond 64 bits.
                line = json.dumps(row, default=str).encode() + b"\n"
            # Python's splitlines() would end a line at these.
            for raw in ("\x85", "\u2028", "\u2029"):
                line = line.replace(raw.encode(), f"\\u{ord(raw):04x}".encode())
            file.write(line)


def write_jsonl(export: Export, path: Path) -> None:
    write_lines(export.posts(), path)


def write_parquet(export: Export, path: Path) -> None:
    write_table(export.posts(), post_fields(export), path)


def post_fields(export: Export) -> dict[str, Any]:
    """Stated, since a column of empty lists would otherwise get no type."""
    import pyarrow as pa

    text, labels = pa.string(), pa.list_(pa.string())
    chains = pa.list_(pa.list_(pa.int32()))
    unit = pa.struct({"start": pa.int32(), "end": pa.int32(), "text": text, "labels": labels})
    fields = dict.fromkeys(("id", "author", "text", "language", "split", "status", "reason"), text)
    fields |= {"units": pa.list_(unit), "chains": chains, "unknown": labels}
    fields["summaries"] = pa.list_(pa.struct({"part": text, "text": text, "chain": pa.int32()}))
    fields |= dict.fromkeys(TURN_FIELDS, text) | {"turn": pa.int32()}
    if export.tree.is_timeline:
        message = pa.struct({"id": text, "date": text, "start": pa.int32(), "end": pa.int32()})
        fields |= {"messages": pa.list_(message), "onset": pa.int32()}
    if export.with_raters:
        answer = pa.struct(
            {"rater": text, "status": text, "labels": pa.list_(labels), "chains": chains}
        )
        fields["raters"] = pa.list_(answer)
    return fields


def write_table(rows: Iterator[Row], fields: dict[str, Any], path: Path) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    schema = pa.schema(fields)
    with ParquetWriter(path, schema, compression="zstd") as writer:
        for batch in batched(rows, 5000):
            writer.write_table(pa.Table.from_pylist(batch, schema))
