"""What is to be learnt, and from what."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from inference.encoders.embeddings import VectorCache
from inference.encoders.windows import Text


class Example(NamedTuple):
    text: Text
    labels: Set[str]  # A child implies its parent.
    unknown: Set[str] = frozenset()  # Keys that the raters were never asked about.
    group: str = ""  # The author. With none, the text stands alone.


@dataclass(frozen=True)
class Task:
    keys: tuple[str, ...]  # Dotted from the root, each parent before its children.
    multiple: bool = True
    language: str = ""  # Empty when mixed or not known.
    starter: str | None = None  # The built-in scheme whose starter applies.
    # Names, definitions and examples from the guide, which stand in for missing examples.
    descriptions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # Then each text is an author's messages, and the second key the alarm.
    is_timeline: bool = False

    def __post_init__(self) -> None:
        seen = {""}
        for key in self.keys:
            if key in seen or parent_of(key) not in seen:
                raise ValueError("Keys must be distinct, each listed after its parent.")
            seen.add(key)
        if not self.keys:
            raise ValueError("A task needs at least one key.")

    @cached_property
    def families(self) -> dict[int, list[int]]:
        """The columns of each parent's children, parents first. The roots are under -1."""
        columns = {key: column for column, key in enumerate(self.keys)} | {"": -1}
        families: dict[int, list[int]] = {}
        for column, key in enumerate(self.keys):
            families.setdefault(columns[parent_of(key)], []).append(column)
        return dict(sorted(families.items()))

    def guide_examples(self) -> list[Example]:
        return [
            Example(Text(description), {key})
            for key in self.keys
            for description in self.descriptions.get(key, ())
            if description
        ]

    def matrix(self, label_sets: Sequence[Set[str]]) -> np.ndarray:
        """Return a row of booleans for each set of keys, with the implied parents set."""
        rows = np.array([[key in labels for key in self.keys] for labels in label_sets], bool)
        rows = rows.reshape(len(label_sets), len(self.keys))
        for parent, children in reversed(self.families.items()):
            if parent >= 0:
                rows[:, parent] |= rows[:, children].any(axis=1)
        return rows

    def truth(self, examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
        """Return which labels each example has, and for which that is known."""
        present = self.matrix([example.labels for example in examples])
        unknown = [[key in example.unknown for key in self.keys] for example in examples]
        return present, present | ~np.array(unknown, bool).reshape(present.shape)

    def conditional_truth(self, examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
        """Like `truth`, for a head per parent: children are learnt where their parent applies."""
        present, known = self.truth(examples)
        for parent, children in self.families.items():
            if parent >= 0:
                known[:, children] &= present[:, [parent]]
        return present, known


class CurvePoint(NamedTuple):
    step: int
    loss: float  # On the training texts since the point before.
    validation_f1: float | None = None


class Progress(NamedTuple):
    """`done` and `total` count within a stage, in units that take about equal time."""

    stage: str  # "embedding", "reading", "pretraining", "training" or "finishing".
    done: int
    total: int
    curve: tuple[CurvePoint, ...] = ()


@dataclass(frozen=True)
class Run:
    """Everything that a recipe is given."""

    task: Task
    training: Sequence[Example]
    validation: Sequence[Example] = ()
    seed: int = 0
    encoder: str | None = None
    cache: VectorCache | None = None
    progress: Callable[[Progress], None] = lambda progress: None
    unlabelled: Sequence[str] = ()  # From the training split.


def parent_of(key: str) -> str:
    return key.rpartition(".")[0]


def texts_of(examples: Sequence[Example]) -> list[Text]:
    return [example.text for example in examples]


def group_numbers(examples: Sequence[Example]) -> np.ndarray:
    """Number the groups from 0 in an order that is stable but looks random."""
    names = [example.group or example.text.text for example in examples]
    return np.unique([sha256(name.encode()).hexdigest() for name in names], return_inverse=True)[1]


def hold_out(examples: Sequence[Example], share: float) -> tuple[list[Example], list[Example]]:
    """Return (training, validation), with about `share` of the groups in validation."""
    groups = group_numbers(examples)
    held = groups < round(share * len(set(groups)))
    return [examples[row] for row in np.flatnonzero(~held).tolist()], [
        examples[row] for row in np.flatnonzero(held).tolist()
    ]
