"""doccano's JSON Lines or CSV: all.jsonl, or a file for each member."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from annotator.formats.offsets import from_utf_16
from annotator.formats.posts.labels import label_names
from annotator.formats.posts.readers.own import restore
from annotator.formats.posts.records import Labelling, Mark, Producer, Record, Row

JOINER = "#"  # Between the labels of one span, or of one cell.
OWN_FIELDS = ("relations", "Comments", "data", "spans", "status")


def is_export(sample: Sequence[Row]) -> bool:
    return any(
        "Comments" in row
        or any(isinstance(entry, list) or "start_offset" in str(entry) for entry in _listed(row))
        or (isinstance(row.get("data"), str) and "label" in row and "text" not in row)
        for row in sample
    )


def producer(member: str) -> Producer:
    roles = {"labels": "entities, label, labels, cats", "reply_to": "replies_to"}
    return Producer("doccano", roles, _flatten, partial(_annotate, member=member))


def _listed(row: Row) -> list:
    entries = row.get("entities") or row.get("label") or row.get("labels")
    return entries if isinstance(entries, list) else []


def _flatten(row: Row) -> Row:
    return {"text": row.get("data")} | {name: row[name] for name in row if name not in OWN_FIELDS}


def _entries(cell: object) -> list:
    if isinstance(cell, str) and cell.startswith(("[[", "[(")):  # Spans, in a CSV.
        with suppress(SyntaxError, RecursionError):
            cell = ast.literal_eval(cell)
    return cell if isinstance(cell, list) else label_names(cell, None) or []


def _annotate(record: Record, row: Row, columns: Sequence[str], member: str) -> None:
    text, marks = record.text, []
    for entry in (entry for column in columns for entry in _entries(row.get(column))):
        if isinstance(entry, dict):
            entry = entry["start_offset"], entry["end_offset"], entry["label"]
        if isinstance(entry, str):
            marks.append(Mark(0, len(text), entry))
        else:
            span = from_utf_16(text, entry[0], entry[1])
            marks += [Mark(*span, name) for name in entry[2].split(JOINER) if name]
    # doccano lists untouched texts too. Only our export says which have no label.
    status = row.get("status")
    if marks or status in ("final", "labelled") or (member and status == "skipped"):
        record.labellings = [Labelling(marks, member, is_skip=status == "skipped")]
    if "spans" in row:
        record.spans = [from_utf_16(text, *span) for span in row["spans"]]
        restore(record, row)
