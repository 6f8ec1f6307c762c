"""Label Studio's JSON export. Predictions and drafts are not finished work, and are left out."""

from collections.abc import Iterator

from annotator.formats.offsets import BadSpan, checked_span, from_utf_16
from annotator.formats.posts.columns import PlainRows
from annotator.formats.posts.records import Labelling, Mark, Record, Row, cell_text


def is_task(row: Row) -> bool:
    return isinstance(row.get("data"), dict) and "text" not in row


def data_of(task: Row) -> Row:
    """`spans`, `raters` and `status` are what our own export adds."""
    data = {
        name: task["data"][name]
        for name in task["data"]
        if name not in ("spans", "raters", "status")
    }
    return {"id": task.get("id")} | data


def read(task: Row, plain: PlainRows) -> Record:
    record = plain(data_of(task))
    annotations = task.get("annotations") or task.get("completions") or []
    if not annotations:
        record.spans = record.spans or task["data"].get("spans")
        return record
    named = iter(task["data"].get("raters", []))
    record.labellings = [
        Labelling(
            list(_marks(record.text, annotation.get("result") or [])),
            rater="" if annotation.get("ground_truth") else next(named, "") or _rater(annotation),
            is_skip=bool(annotation.get("was_cancelled")),
        )
        for annotation in annotations
    ]
    record.spans = task["data"].get("spans")
    return record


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
