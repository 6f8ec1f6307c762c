"""Pathways' own exports: a row for each post, or a table with a row for each unit."""

from collections.abc import Iterator
from datetime import UTC
from typing import Any

from annotator.domain.errors import Refusal
from annotator.formats.datasets.writers.tables import LABEL_SEPARATOR, SUMMARY_COLUMNS, unescaped
from annotator.formats.offsets import checked_span
from annotator.formats.posts.dates import parse_date
from annotator.formats.posts.records import Labelling, Mark, Record, Row, cell_text


def is_post(row: Row) -> bool:
    return isinstance(row.get("units"), list) and "text" in row


def read(row: Row) -> Record:
    text, units = row["text"] + "", row["units"]
    spans = [checked_span(text, unit["start"], unit["end"], unit.get("text")) for unit in units]

    def marks(labels: list[list[str]]) -> list[Mark]:
        return [
            Mark(*span, name) for span, names in zip(spans, labels, strict=True) for name in names
        ]

    labellings = [
        Labelling(marks(answer["labels"]), answer["rater"], is_skip=answer["status"] == "skipped")
        for answer in row.get("raters") or []
    ]
    final = [unit.get("labels") or [] for unit in units]
    if row.get("status", "final" if any(final) else "") == "final":
        labellings.append(Labelling(marks(final), note=row.get("reason") or ""))
    plain = {
        name: cell_text(row.get(name)).strip() for name in ("id", "author", "split", "language")
    }
    summaries = {entry["part"]: entry["text"] for entry in row.get("summaries") or []}
    record = Record(text, spans=spans, labellings=labellings, summaries=summaries, **plain)  # type: ignore[arg-type]
    record.written_at, record.is_onset = parse_date(row.get("date"), UTC), bool(row.get("is_onset"))
    return record


def is_unit_table(row: Row) -> bool:
    return {"post_text", "unit", "start", "end", "text"} <= row.keys()


def grouped(rows: Iterator[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """Gather each post's rows, the first of which has the post's text."""
    first_line, group = 0, []  # type: ignore[var-annotated]
    for number, row in rows:
        if isinstance(row, Refusal):
            yield number, row
            continue
        if group and row.get("post_text") not in (None, ""):
            yield first_line, {"rows": group}
            group = []
        first_line = first_line if group else number
        group.append(row)
    if group:
        yield first_line, {"rows": group}


def read_grouped(group: Row, *, is_escaped: bool) -> Record:
    clean = unescaped if is_escaped else str
    rows = [{name: clean(cell_text(cell)) for name, cell in row.items()} for row in group["rows"]]
    post: Row = rows[0] | {"text": rows[0]["post_text"], "units": []}
    raters: dict[str, Row] = {}
    for row in rows:
        labels = list(filter(None, row["labels"].split(LABEL_SEPARATOR)))
        if name := row.get("rater"):
            answer = raters.setdefault(name, {"rater": name, "status": row["status"], "labels": []})
            answer["labels"].append(labels)
        else:
            span = {"start": int(row["start"]), "end": int(row["end"])}
            post["units"].append(span | {"text": row["text"], "labels": labels})
    summaries = [
        {"part": part, "text": post[column]}
        for part, column in SUMMARY_COLUMNS.items()
        if post.get(column)
    ]
    return read(post | {"raters": list(raters.values()), "summaries": summaries})
