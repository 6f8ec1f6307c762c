"""Label Studio's exports. Predictions and drafts are not finished work, and are left out."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from annotator.domain.studies.schemes import SchemeTree
from annotator.formats.offsets import BadSpan, checked_span, from_utf_16
from annotator.formats.posts.columns import role_of
from annotator.formats.posts.labels import label_names, seems_labels
from annotator.formats.posts.readers.own import restore
from annotator.formats.posts.records import (
    Labelling,
    Mark,
    Producer,
    Reading,
    Record,
    Row,
    cell_text,
)

# About the annotation, and not the post.
_BOOKKEEPING = ("annotation_id", "created_at", "updated_at", "lead_time", "agreement")
_STRUCTURED = ('[{"', '{"choices"', '{"taxonomy"')


def is_task(row: Row) -> bool:
    return isinstance(row.get("data"), dict) and "text" not in row


def is_flat(row: Row) -> bool:
    """CSV, TSV and JSON-MIN have a row for each annotation, and a column for each control."""
    return {"annotation_id", "annotator"} <= row.keys()


def _data_of(task: Row) -> Row:
    """`spans`, `raters` and `status` are what our own export adds."""
    data = {
        name: task["data"][name]
        for name in task["data"]
        if name not in ("spans", "raters", "status")
    }
    return {"id": task.get("id")} | data | {"annotations": None}


def _annotate_task(
    record: Record, task: Row, columns: Sequence[str], tree: SchemeTree | None
) -> None:
    data = task["data"]
    annotations = task.get("annotations") or task.get("completions") or []
    named = iter(data.get("raters", []))
    record.labellings = [
        Labelling(
            list(_marks(record.text, annotation.get("result") or [])),
            rater="" if annotation.get("ground_truth") else next(named, "") or _rater(annotation),
            is_skip=bool(annotation.get("was_cancelled")),
        )
        for annotation in (annotations if "annotations" in columns else ())
    ]
    if not record.labellings:
        _annotate_row(record, data, [name for name in columns if name in data], tree)
    if "spans" in data:
        record.spans = data["spans"]
        restore(record, data)


def task_producer(reading: Reading) -> Producer:
    roles = {"labels": "annotations, labels, label", "reply_to": "replies_to"}
    return Producer("Label Studio", roles, _data_of, partial(_annotate_task, tree=reading.tree))


def flat_producer(sample: Sequence[Row], reading: Reading) -> Producer:
    """A control's column looks like one of the task's own, so only the clear ones are taken."""
    others = [
        name
        for name in dict.fromkeys(name for row in sample for name in row)
        if name not in (*_BOOKKEEPING, *reading.roles.values())
        and role_of(name) in (None, "labels")
    ]
    controls = [
        name
        for name in others
        if seems_labels(name, sample, reading.tree) or any(_values(row.get(name)) for row in sample)
    ]
    has_text = "text" in reading.roles or any(role_of(name) == "text" for name in sample[0])
    if not controls and len(others) == 1 and has_text:
        controls = others
    return Producer(
        "Label Studio",
        {"labels": ",".join(controls)},
        lambda row: {name: row[name] for name in row if name not in _BOOKKEEPING},
        partial(_annotate_row, tree=reading.tree),
    )


def _values(cell: Any) -> list[Row]:
    """Return the cell's spans, paths or choices, if it holds more than plain names."""
    if isinstance(cell, str) and cell.startswith(_STRUCTURED):
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell)
    return [
        value
        for value in (cell if isinstance(cell, list) else [cell])
        if isinstance(value, dict) and value.keys() & {"labels", "choices", "taxonomy"}
    ]


def _annotate_row(
    record: Record, row: Row, columns: Sequence[str], tree: SchemeTree | None
) -> None:
    results: list[Row] = []
    for cell in map(row.get, columns):
        if values := _values(cell):
            results += [{"value": value} for value in values]
        elif (names := label_names(cell, tree)) is not None:
            results.append({"value": {"choices": names}})
    if results:
        rater = _rater({"completed_by": row.get("annotator")})
        record.labellings = [Labelling(list(_marks(record.text, results)), rater)]


def _rater(annotation: Row) -> str:
    rater = annotation.get("completed_by")
    return cell_text(rater.get("email") or rater.get("id") if isinstance(rater, dict) else rater)


def _marks(text: str, results: list[Row]) -> Iterator[Mark]:
    values = [(result.get("id"), result.get("value", {})) for result in results]
    regions = {
        region: _span(text, value) for region, value in values if region and "start" in value
    }
    for region, value in values:
        span = _span(text, value) if "start" in value else regions.get(region, (0, len(text)))
        names = [*value.get("labels", []), *value.get("choices", [])]
        for name in [*names, *map(".".join, value.get("taxonomy", []))]:
            yield Mark(*span, name)


def _span(text: str, value: Row) -> tuple[int, int]:
    start, end, quoted = value["start"], value["end"], value.get("text")
    if isinstance(quoted, str) and "\\n" not in text:
        quoted = quoted.replace("\\n", "\n")  # Its editor spells line breaks out.
    quoted = quoted if isinstance(quoted, str) else None
    try:
        return checked_span(text, start, end, quoted)
    except BadSpan:
        if quoted is None:
            raise
        return checked_span(text, *from_utf_16(text, start, end), quoted)  # As 2021 releases wrote.
