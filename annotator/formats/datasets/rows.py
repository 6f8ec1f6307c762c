"""A post as datasets hold it. docs/files.md says what each field means."""

from typing import NotRequired, TypedDict

from annotator.domain.pathways.chains import Chains


class UnitRow(TypedDict):
    start: int
    end: int
    text: str
    labels: list[str]


class SummaryRow(TypedDict):
    part: str
    text: str
    chain: NotRequired[int]


class RaterRow(TypedDict):
    rater: str
    status: str
    labels: list[list[str]]
    chains: NotRequired[Chains | None]


class MessageRow(TypedDict):
    post: int  # Never exported.
    id: str
    date: str | None
    start: int
    end: int


class PostRow(TypedDict):
    item: int  # Never exported.
    id: str
    author: str | None
    text: str
    language: str
    split: str
    status: str
    units: list[UnitRow]
    chains: NotRequired[Chains | None]  # Datasets of an early release have no chains.
    unknown: list[str]
    reason: str
    summaries: list[SummaryRow]
    raters: list[RaterRow]  # Exported only on request.
    # A timeline's.
    messages: NotRequired[list[MessageRow]]
    onset: NotRequired[int | None]
    # A turn's.
    conversation: NotRequired[str]
    turn: NotRequired[int]
    speaker: NotRequired[str]
    replies_to: NotRequired[str | None]
