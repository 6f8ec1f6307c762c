"""The fictional statements that the screen learns from, and those that it is checked on."""

from pathlib import Path
from typing import NamedTuple

EXAMPLES_FOLDER = Path(__file__).parents[1] / "starter_examples"
CHECKS_FOLDER = Path(__file__).parents[1] / "starter_checks"
LANGUAGES = ("en", "es", "zh")


class Statement(NamedTuple):
    text: str
    language: str
    marks: frozenset[str]  # Kinds and recency. Empty if the writer is not at risk.


def statements(folder: Path, name: str = "screen") -> list[Statement]:
    return [
        Statement(text, language, frozenset(marks.split(",")) - {"-"})
        for language in LANGUAGES
        for line in (folder / f"{name}.{language}.tsv").read_text("utf-8").splitlines()
        for marks, text in [line.split("\t")]
    ]
