"""The fictional texts that the shipped weights learn from, and those that they are checked on."""

from pathlib import Path
from typing import NamedTuple

EXAMPLES_FOLDER = Path(__file__).parents[1] / "starter_examples"
CHECKS_FOLDER = Path(__file__).parents[1] / "starter_checks"
LANGUAGES = ("en", "es", "zh")


class Statement(NamedTuple):
    text: str
    language: str
    marks: frozenset[str]  # Label keys. For the screen, kinds and recency.


def labelled_posts(folder: Path, name: str = "posts") -> list[list[Statement]]:
    """A line is marks, a tab and a text. An empty line ends a post."""
    return [
        [
            Statement(text, language, frozenset(marks.split(",")) - {"-", ""})
            for line in block.splitlines()
            if line and not line.startswith("#")
            for marks, text in [line.split("\t")]
        ]
        for language in LANGUAGES
        for path in sorted(folder.glob(f"{name}.{language}*"))
        for block in path.read_text("utf-8").strip("\n").split("\n\n")
    ]


def statements(folder: Path, name: str = "screen") -> list[Statement]:
    return [one for post in labelled_posts(folder, name) for one in post]
