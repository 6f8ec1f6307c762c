"""Unsubmitted work: what it was made on, and which of two saves is the newer."""

import hashlib
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import NamedTuple, NotRequired, TypedDict

from annotator.domain.choices import (
    Choice,
    Span,
    carried_units,
    carry_over,
    choices_in,
    keys_by_unit,
)
from annotator.domain.pathways.chains import Chains, carried_chains


class Draft(TypedDict):
    """Labels on a sentence that is not `decided` are only suggestions."""

    labels: list[list[str]]
    decided: list[bool]
    spans: Sequence[Span]
    unsure: list[int]
    note: str
    seconds: float
    revision: int
    onset: NotRequired[int | None]
    chains: NotRequired[Chains | None]
    version: NotRequired[str | None]


class View(NamedTuple):
    """What a page shows of an item. Its checksum comes back with every save."""

    guide: object
    sentences: Sequence[Span]
    text: object

    @property
    def version(self) -> str:
        return ".".join(hashlib.sha256(str(part).encode()).hexdigest()[:8] for part in self)


def changed_parts(seen: str, present: str) -> list[str]:
    """Name the fields of `View` that differ between two versions."""
    pairs = zip(View._fields, seen.split("."), present.split("."), strict=False)
    return [name for name, before, now in pairs if before != now]


def draft_on(draft: Draft, spans: Sequence[Span], keys: Container[str]) -> Draft:
    """Ask again about each sentence whose breaks have moved, or whose label has been retired."""
    old = [span for span in draft["spans"] if len(span) == 2]
    labels = keys_by_unit(
        carry_over(choices_in(draft["labels"][: len(old)]), old, spans), len(spans)
    )
    decided = [span for span, is_decided in zip(old, draft["decided"], strict=False) if is_decided]
    undecided = carried_units(decided, spans)
    unsure = {Choice(unit, "") for unit in draft["unsure"] if 0 <= unit < len(old)}
    return draft | {
        "labels": labels,
        "decided": [
            unit not in undecided and all(key in keys for key in own)
            for unit, own in enumerate(labels)
        ],
        "spans": spans,
        "chains": carried_chains(draft.get("chains"), old, spans),
        "unsure": sorted(unit for unit, _ in carry_over(unsure, old, spans)),
    }


@dataclass(frozen=True)
class DraftStamp:
    """Each loaded page numbers its own changes.

    `based_on` lists, with spaces between, the stamps of the work that the page started from. After
    a reload that includes the last change of the page before, which may still be on its way.
    """

    tab: str
    sequence: int
    based_on: str

    def follows(self, stored: str) -> bool:
        tab, _, sequence = stored.partition(":")
        known = (stamp.partition(":") for stamp in (str(self), *self.based_on.split()))
        return not stored or any(
            writer == tab and reached.isdecimal() and int(reached[:18]) >= int(sequence)
            for writer, _, reached in known
        )

    def __str__(self) -> str:
        return f"{self.tab}:{self.sequence}"
