"""Prodigy's `db-out`. Only an accepted answer gives labels."""

from collections.abc import Sequence
from functools import partial

from annotator.formats.offsets import checked_span
from annotator.formats.posts.records import Found, Labelling, Mark, Producer, Record, Row, cell_text


def is_export(sample: Sequence[Row]) -> bool:
    answers = (row.get("answer") in ("accept", "reject", "ignore") for row in sample)
    return {"_input_hash", "_task_hash"} <= sample[0].keys() or all(answers)


def producer(found: Found) -> Producer:
    roles = {"labels": "label, accept, spans", "date": ""}
    return Producer("Prodigy", roles, _flatten, partial(_annotate, found=found))


def _flatten(row: Row) -> Row:
    meta = row.get("meta") or {}
    others = ("meta", "tokens", "options", "config", "answer")
    return meta | {name: row[name] for name in row if name not in others and name[:1] != "_"}


def _annotate(record: Record, row: Row, columns: Sequence[str], found: Found) -> None:
    if not columns:
        return
    rater = cell_text(row.get("_annotator_id") or row.get("_session_id"))
    names = [*filter(None, [row.get("label")]), *(row.get("accept") or [])]
    spans = [span for span in row.get("spans") or [] if span.get("label")]
    if row.get("answer") != "accept":
        # "Not this label" does not say which other one applies.
        found.unread_answers += bool(names or spans)
    elif spans or (not names and "spans" in row):
        marks = [
            Mark(*checked_span(record.text, span["start"], span["end"]), span["label"])
            for span in spans
        ]
        record.labellings = [Labelling(marks, rater)]
    elif names or "accept" in row:
        record.label_whole(list(map(cell_text, names)), rater)
