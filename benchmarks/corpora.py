"""The public data as examples, read plainly so that model figures do not rest on the importer."""

import csv
import json
from pathlib import Path
from typing import Any

from annotator.domain.studies.schemes import builtin_scheme
from inference.classifiers import Example, Task, Text


def json_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def table(path: Path, delimiter: str = "\t") -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def task_for(scheme: str) -> Task:
    tree = builtin_scheme(scheme)
    return Task(tree.keys, tree.multiple, "zh", starter=scheme)


def distortions(data: Path, part: str) -> list[Example]:
    tree = builtin_scheme("distortions")
    return [
        Example(Text(row.pop("内容")), {tree.key_for(name) for name in row if row[name] == "1"})
        for row in table(data / "weibo" / f"{part}_data_with_header.tsv")
    ]


def suicide_risk(data: Path, part: str) -> list[Example]:
    rows = table(data / "weibo" / f"suicide_{'val' if part == 'test' else part}_LLM.csv")
    return [Example(Text(row["comment"]), {("low", "high")[int(row["label"])]}) for row in rows]


def made_up_posts(data, count):
    """Each joins three public comments."""
    texts = [example.text.text for example in distortions(data, "train")]
    size = len(texts)
    for n in range(count):
        parts = (texts[at % size] for at in (n, n // size + n + 1, 7 * n + 3))
        yield {"id": str(n), "author": f"u{n // 5}", "text": "。".join(parts)}
