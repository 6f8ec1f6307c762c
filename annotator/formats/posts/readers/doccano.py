"""doccano's JSON Lines: all.jsonl, or a file for each member."""

from collections.abc import Sequence

from annotator.formats.offsets import from_utf_16
from annotator.formats.posts.columns import PlainRows
from annotator.formats.posts.records import Labelling, Mark, Record, Row

OWN_FIELDS = ("label", "labels", "entities", "relations", "Comments", "data", "spans", "status")


def is_export(sample: Sequence[Row]) -> bool:
    return any(
        "Comments" in row
        or any(isinstance(entry, list) or "start_offset" in str(entry) for entry in _entries(row))
        or (isinstance(row.get("data"), str) and isinstance(row.get("label"), list))
        for row in sample
    )


def _entries(row: Row) -> list:
    entries = row.get("entities") or row.get("label") or row.get("labels")
    return entries if isinstance(entries, list) else []


def data_of(row: Row) -> Row:
    return {"text": row.get("data")} | {name: row[name] for name in row if name not in OWN_FIELDS}


def read(row: Row, plain: PlainRows, member: str) -> Record:
    record = plain(data_of(row))
    text, marks = record.text, []
    for entry in _entries(row):
        if isinstance(entry, dict):
            entry = entry["start_offset"], entry["end_offset"], entry["label"]
        if isinstance(entry, str):
            marks.append(Mark(0, len(text), entry))
        else:
            marks.append(Mark(*from_utf_16(text, entry[0], entry[1]), entry[2]))
    # doccano lists untouched texts too. Only our export says which have no label.
    status = row.get("status")
    if marks or status in ("final", "labelled") or (member and status == "skipped"):
        record.labellings = [Labelling(marks, member, is_skip=status == "skipped")]
    if "spans" in row:
        record.spans = [from_utf_16(text, *span) for span in row["spans"]]
    return record
