"""Label Studio's and doccano's files. Our fields ride along, so that nothing is lost on return."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import orjson

from annotator.formats.datasets.writers.posts import TURN_FIELDS, Export, write_lines
from annotator.formats.offsets import to_utf_16
from annotator.formats.posts.readers.doccano import JOINER
from annotator.formats.posts.records import Row

CARRIED = ("id", "author", "text", "language", "split", "status")


def _carried(post: Row) -> Row:
    names = (*CARRIED, *TURN_FIELDS) if post.get("conversation") else CARRIED
    return {name: post.get(name) for name in names}


def _final(post: Row) -> list[list[str]]:
    return [unit["labels"] for unit in post["units"]]


def write_label_studio(export: Export, path: Path) -> None:
    with path.open("wb") as file:
        file.write(b"[")
        for number, post in enumerate(export.posts()):
            file.write(b",\n" * bool(number) + orjson.dumps(_task(post, export.tree.level)))
        file.write(b"]\n")


def _task(post: Row, level: str) -> Row:
    raters = post.get("raters", [])
    annotations = [
        {
            "result": _results(post, answer["labels"], level),
            "was_cancelled": answer["status"] == "skipped",
        }
        for answer in raters
    ]
    if post["status"] == "final":
        annotations.append({"result": _results(post, _final(post), level), "ground_truth": True})
    data = _carried(post)
    data["spans"] = [[unit["start"], unit["end"]] for unit in post["units"]]
    # `completed_by` would have to name an account of the receiving installation.
    data["raters"] = [answer["rater"] for answer in raters]
    return {"data": data, "annotations": annotations}


def _results(post: Row, labels: list[list[str]], level: str) -> list[Row]:
    kind = "labels" if level == "sentence" else "choices"
    return [
        {
            "id": f"u{position}",
            "from_name": "label",
            "to_name": "text",
            "type": kind,
            "value": unit | {"labels": keys} if level == "sentence" else {"choices": keys},
        }
        for position, (unit, keys) in enumerate(zip(post["units"], labels, strict=True))
        if keys
    ]


def write_doccano(export: Export, path: Path) -> None:
    """With raters, a folder with a file for each, as doccano's own export has."""
    level = export.tree.level
    finals = (_example(post, _final(post), post["status"], level) for post in export.posts())
    if not export.with_raters:
        write_lines(finals, path)
        return
    path.mkdir()
    write_lines(finals, path / "all.jsonl")
    with ExitStack() as stack:
        files = {}
        for rater, example in _raters_examples(export):
            if rater not in files:
                files[rater] = stack.enter_context((path / f"{rater}.jsonl").open("wb"))
            files[rater].write(orjson.dumps(example) + b"\n")


def _raters_examples(export: Export) -> Iterator[tuple[str, Row]]:
    for post in export.posts():
        for answer in post["raters"]:
            yield (
                answer["rater"],
                _example(post, answer["labels"], answer["status"], export.tree.level),
            )


def _example(post: Row, labels: list[list[str]], status: str, level: str) -> Row:
    text = post["text"]
    spans = [
        [to_utf_16(text, unit["start"]), to_utf_16(text, unit["end"])] for unit in post["units"]
    ]
    # A default project refuses spans that overlap, so a sentence's labels share one.
    label = [
        entry
        for span, keys in zip(spans, labels, strict=True)
        if keys
        for entry in ([[*span, JOINER.join(keys)]] if level == "sentence" else keys)
    ]
    own = {"status": status, "spans": spans, "label": label, "Comments": []}
    return _carried(post) | own
