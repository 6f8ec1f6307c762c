"""The public data, and which of its rows may be used for what."""

import csv
import json
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

type Part = Literal["fit", "choose", "report"]


def json_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def tenth_of(name: str) -> int:
    return int(sha256(name.encode()).hexdigest(), 16) % 10


def risk_rows(data: Path, language: str, part: Part) -> list[dict[str, Any]]:
    """Each set is one file, cut by a hash of the id. Only the Chinese one may be fitted on.

    Every Spanish id hashes to the part for choosing, so no Spanish row is left to report on.
    """
    tenths = (
        {"fit": range(4), "choose": range(4, 6), "report": range(6, 10)}
        if language == "zh"
        else {"choose": range(5), "report": range(5, 10)}
    )[part]
    rows = json_lines(data / "risk" / f"{language}.jsonl")
    return [row for row in rows if tenth_of(row["id"]) in tenths]


def stressor_rows(data: Path, part: Part) -> list[dict[str, Any]]:
    if part == "report":
        return json_lines(data / "stressors" / "test.jsonl")
    rows = json_lines(data / "stressors" / "train.jsonl")
    return [row for row in rows if (tenth_of(row["id"]) == 0) == (part == "choose")]


def reframing_rows(data: Path, part: Part) -> list[dict[str, str]]:
    """One file with no ids, cut by a hash of the situation, which several rows share."""
    with (data / "reframing" / "reframing_dataset.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return [row for row in rows if (tenth_of(row["situation"]) < 4) == (part == "choose")]
