"""Everything that the shipped weights learn from, as examples of one wide task."""

from collections.abc import Iterable, Iterator, Set
from itertools import chain, starmap
from pathlib import Path

from inference.classifiers.task import Example, Task, Text, parent_of
from inference.rebuild.public import Part, risk_rows, stressor_rows, tenth_of
from inference.screen.kinds import COLUMNS, DESPAIR, RISK
from inference.screen.statements import EXAMPLES_FOLDER, Statement, labelled_posts, statements
from inference.weights.keys import ABCD, DISTORTIONS, HALVES, HIGH

TASK = Task((*COLUMNS, DESPAIR, *ABCD, *DISTORTIONS, HIGH))

DESPAIR_REPEATS = 2  # They are few, and the nearest misses.
HIGH_KINDS = {"plan", "preparation", "attempt"}
PUBLISHED_KINDS = {"passive": "wish", "active": "thought"}


def _example(text: str, language: str, labels: Iterable[str], asked: Iterable[str]) -> Example:
    """The group is the language, since texts of one language may be joined in training."""
    return Example(Text(text), frozenset(labels), frozenset(TASK.keys) - set(asked), language)


def _of_risk(text: str, language: str, marks: Set[str]) -> Example:
    is_high = bool(marks & HIGH_KINDS) and "past" not in marks
    is_settled = is_high or marks <= {"wish"}
    despair = [DESPAIR] if marks and "past" not in marks else []
    labels = [f"{RISK}.{mark}" for mark in marks] + [HIGH] * is_high + despair
    return _example(text, language, labels, [*COLUMNS, *despair, *[HIGH] * is_settled])


def of_abcd(text: str, language: str, keys: Set[str]) -> Example:
    beliefs = {key.removeprefix("b.") for key in keys if parent_of(key) == "b"}
    labels = {key for key in keys if parent_of(key) != "b"}
    labels |= {f"b.{HALVES.get(name, name)}" for name in beliefs} | beliefs & set(DISTORTIONS)
    halves_known = [name for name in DISTORTIONS if HALVES.get(name) not in beliefs]
    return _example(text, language, labels, [*ABCD, *halves_known])


def posts(part: Part) -> list[list[Example]]:
    """A tenth of the fictional posts is kept for calibrating."""
    return [
        [of_abcd(*sentence) for sentence in post]
        for post in labelled_posts(EXAMPLES_FOLDER)
        if (tenth_of(post[0].text) == 0) == (part == "choose")
    ]


def examples(data: Path, part: Part) -> Iterator[Example]:
    """Those to "fit" on, or the smaller part that is kept to "choose" blends on."""

    def lone(name: str) -> list[Statement]:
        return statements(EXAMPLES_FOLDER, name) if part == "fit" else []

    yield from starmap(_of_risk, lone("screen") or statements(EXAMPLES_FOLDER, "development"))
    for one in lone("despair"):
        yield from [_example(*one, [RISK, DESPAIR, HIGH])] * DESPAIR_REPEATS
    # The few sentences of the posts that show risk are repeated among the screen's statements.
    at_risk = {one.text for one in statements(EXAMPLES_FOLDER) if one.marks}
    for example in chain(*posts(part), starmap(of_abcd, lone("abcd"))):
        absent = set() if example.text.text in at_risk else {RISK}
        if absent and not {key[0] for key in example.labels} & {"b", "c"}:
            absent.add(DESPAIR)
        yield example._replace(unknown={*example.unknown} - absent)
    for one in lone("distortions"):
        yield _example(*one, DISTORTIONS)
    for text, language, marks in lone("suicide-risk"):
        yield _example(text, language, marks & {HIGH}, [HIGH])
    for row in stressor_rows(data, part):
        asked = [RISK, HIGH, *(key for key in ABCD if parent_of(key) == "a")]
        yield _example(row["text"], "en", row["labels"], asked)
    for row in risk_rows(data, "zh", part):
        if row["at_risk"] is not None:
            kinds = {f"{RISK}.{PUBLISHED_KINDS.get(kind, kind)}" for kind in row["kinds"]}
            yield _example(row["text"], "zh", kinds & set(COLUMNS), COLUMNS[:-2])
