"""Pathways' own exports: a row for each post, or a table with a row for each unit."""

from collections import defaultdict
from collections.abc import Sequence

from annotator.domain.errors import Refusal
from annotator.domain.pathways.chains import MOST_CHAINS
from annotator.formats.datasets.writers.tables import LABEL_SEPARATOR, SUMMARY_COLUMNS, unescaped
from annotator.formats.offsets import checked_span
from annotator.formats.posts.records import (
    MISFIT,
    MISFITS,
    Labelling,
    Mark,
    PartSummary,
    Producer,
    Record,
    Row,
    Rows,
    cell_text,
)


def is_post(row: Row) -> bool:
    return isinstance(row.get("units"), list) and "text" in row


def restore(record: Record, row: Row) -> None:
    """What holds for any of our exports."""
    record.is_export = True
    record.replies_to = row.get("replies_to") if record.conversation else None


def _chains(answer: Row) -> list[list[int]] | None:
    chains = answer.get("chains")
    return None if chains is None else [list(map(int, chain)) for chain in chains]


def _annotate(record: Record, row: Row, columns: Sequence[str]) -> None:
    text, units = record.text, row["units"]
    spans = [checked_span(text, unit["start"], unit["end"], unit.get("text")) for unit in units]

    def marks(labels: list[list[str]]) -> list[Mark]:
        return [
            Mark(*span, name) for span, names in zip(spans, labels, strict=True) for name in names
        ]

    labellings = [
        Labelling(
            marks(answer["labels"]),
            answer["rater"],
            is_skip=answer["status"] == "skipped",
            chains=_chains(answer),
        )
        for answer in row.get("raters") or []
    ]
    final = [unit.get("labels") or [] for unit in units]
    if row.get("status", "final" if any(final) else "") == "final":
        labellings.append(
            Labelling(marks(final), note=row.get("reason") or "", chains=_chains(row))
        )
    record.spans, record.labellings = spans, labellings if columns else ()
    record.summaries = [
        PartSummary(
            entry["text"] + "",
            entry["part"] + "",
            range(MOST_CHAINS).index(entry.get("chain") or 0),
        )
        for entry in row.get("summaries") or []
    ]
    record.is_onset = bool(row.get("is_onset"))
    restore(record, row)


PATHWAYS = Producer(
    "Pathways",
    {"labels": "units", "summary": "", "annotator": "", "reply_to": "replies_to"},
    annotate=_annotate,
    extras=(),
)


def is_unit_table(row: Row) -> bool:
    return {"post_text", "unit", "start", "end", "text"} <= row.keys()


def grouped(rows: Rows, *, is_escaped: bool) -> Rows:
    """Gather each post's rows, the first of which has the post's text."""
    first_line, group = 0, []  # type: ignore[var-annotated]

    def post() -> Row | Refusal:
        try:
            return _post_of(group, is_escaped=is_escaped)
        except MISFITS:
            return Refusal(MISFIT)

    for number, row in rows:
        if isinstance(row, Refusal):
            yield number, row
            continue
        if group and row.get("post_text") not in (None, ""):
            yield first_line, post()
            group = []
        first_line = first_line if group else number
        group.append(row)
    if group:
        yield first_line, post()


def _post_of(group: Sequence[Row], *, is_escaped: bool) -> Row:
    clean = unescaped if is_escaped else str
    rows = [{name: clean(cell_text(cell)) for name, cell in row.items()} for row in group]
    post: Row = rows[0] | {"text": rows[0]["post_text"], "units": []}
    is_opening = post.get("turn") == "1" and not post.get("speaker")
    post["replies_to"] = post.get("replies_to") or ("" if is_opening else None)
    raters: dict[str, Row] = {}
    for row in rows:
        labels = list(filter(None, row["labels"].split(LABEL_SEPARATOR)))
        if name := row.get("rater"):
            answer = raters.setdefault(name, {"rater": name, "status": row["status"], "labels": []})
            answer["labels"].append(labels)
        else:
            span = {"start": int(row["start"]), "end": int(row["end"])}
            post["units"].append(span | {"text": row["text"], "labels": labels})
    for name, answer in {"": post, **raters}.items():
        answer["chains"] = _chains_in([row for row in rows if row.get("rater", "") == name])
    summaries = [
        {"part": part, "text": post[column]}
        for part, column in SUMMARY_COLUMNS.items()
        if post.get(column)
    ]
    return post | {"raters": list(raters.values()), "summaries": summaries}


def _chains_in(units: Sequence[Row]) -> list[list[int]] | None:
    """Each unit's row lists the numbers of the chains that it is in."""
    chains = defaultdict(list)
    for unit, row in enumerate(units):
        for number in filter(None, row.get("chains", "").split(LABEL_SEPARATOR)):
            chains[int(number)].append(unit)
    return [chains[number] for number in sorted(chains)] or None
