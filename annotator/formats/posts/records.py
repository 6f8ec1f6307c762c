"""What every reader yields, and the limits that they share."""

import html
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import Any, NamedTuple

from annotator.domain.choices import Span
from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.studies.schemes import SchemeTree

MAX_FILE_BYTES = 4 * 2**30
MAX_UNPACKED_BYTES = 40 * 2**30
MAX_PACKING_RATIO = 200
MAX_LINE_LENGTH = 16 * 2**20
MAX_POST_LENGTH = 50_000
MAX_NESTING = 30
NEEDS_AUTHOR = gettext_noop("A message of a timeline needs an author.")
MISFIT = gettext_noop("A field is missing, or holds the wrong kind of value.")
MISFITS = (LookupError, TypeError, ValueError, AttributeError)
LAYOUTS = ("table", "lines", "transcript")
_ENTITY = re.compile(r"&#?\w{1,8};", re.ASCII)

Row = dict[str, Any]
# A line's number, and what it holds or why it cannot be read.
Rows = Iterator[tuple[int, Row | Refusal]]


class Mark(NamedTuple):
    start: int
    end: int
    name: str  # As the file spells it.


class Labelling(NamedTuple):
    marks: Sequence[Mark]
    rater: str = ""  # Empty for final labels.
    is_skip: bool = False
    note: str = ""
    chains: list[list[int]] | None = None  # Of units, in our own exports.


class PartSummary(NamedTuple):
    text: str
    part: str = ""  # Empty for the whole post.
    chain: int = 0


@dataclass(slots=True)
class Record:
    text: str
    id: str = ""
    author: str = ""
    split: str = ""
    language: str = ""
    written_at: datetime | None = None
    spans: Sequence[Span] | None = None  # The units, where the file gives them.
    labellings: Sequence[Labelling] = ()
    summaries: Sequence[PartSummary] = ()
    extra: Row | None = None
    is_onset: bool = False  # In a labelled timeline, the message at which one could tell.
    conversation: str = ""
    speaker: str = ""
    turn: float | None = None  # Where the file numbers its turns.
    replies_to: str | None = None  # In a comment thread, an id, or "" for the opening.
    is_export: bool = False  # Written by Pathways, so its text is masked.
    place: Place | None = None

    def label_whole(self, names: Sequence[str], rater: str = "") -> Record:
        """A labelled row is one unit."""
        end = len(self.text)
        self.spans = [(0, end)]
        self.labellings = [Labelling([Mark(0, end, name) for name in names], rater)]
        return self


class Place(NamedTuple):
    file: str
    line: int
    is_entry: bool = False  # A JSON array or a Parquet file has entries, and no lines.


class Rejection(NamedTuple):
    """It never holds the row, which may have names in any cell."""

    place: Place
    cause: Refusal


class BadRow(Refusal):
    def __init__(self, rejection: Rejection) -> None:
        file, line, is_entry = rejection.place
        message = (
            gettext_noop("%(file)s, entry %(line)s: %(cause)s")
            if is_entry
            else gettext_noop("%(file)s, line %(line)s: %(cause)s")
        )
        super().__init__(message, file=file, line=line, cause=rejection.cause)


class NotPosts(Refusal):
    """A file of something else. Beside files of posts, it is passed over and named."""


@dataclass
class Found:
    """What reading found, and what it left out."""

    format: str = ""
    encoding: str = ""
    columns: Sequence[str] = ()
    roles: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Only labels take several.
    binary_columns: Sequence[str] = ()
    unread_labels: list[str] = field(default_factory=list)  # Columns that seem to hold labels.
    passed_over: list[str] = field(default_factory=list)  # Files of a folder or an archive.
    gold_files: list[str] = field(default_factory=list)  # Those with a label for each author.
    headings: int = 0  # Rows above the header, or that repeat or explain it.
    left_out: int = 0  # Entries that are no posts: service messages, bare media, deleted texts.
    unread_answers: int = 0  # Rows whose labels were not taken.


@dataclass
class Reading:
    """How to read a file. Whatever is left empty is recognised, or else asked for."""

    tree: SchemeTree | None = None  # None while the labels are still being collected.
    encoding: str = ""
    layout: str = ""  # One of LAYOUTS.
    columns: Sequence[str] = ()  # For a file with no header.
    roles: Mapping[str, str] = field(default_factory=dict)  # Role to column, "" for none.
    variables: Sequence[str] = ()  # Columns to keep for analysis, whatever else they seem.
    date_order: str = ""  # "dmy" or "mdy".
    time_zone: tzinfo = UTC
    wants_labels: bool = True
    wants_authors: bool = False  # And dates, even with no labels.
    needs_text: bool = True  # Labels can be collected before the text's column has been chosen.
    found: Found = field(default_factory=Found)


class Producer(NamedTuple):
    """How one tool's rows differ from a plain table's."""

    name: str
    roles: Mapping[str, str] = {}  # Its own columns, and "" for a role that must not be guessed.
    flatten: Callable[[Row], Row | None] | None = None  # None leaves the row out.
    # Reads its own kind of labels, given the row as it was and the columns of labels.
    annotate: Callable[[Record, Row, Sequence[str]], None] | None = None
    extras: Collection[str] | None = None  # The other columns worth keeping, if not all.
    time_zone: tzinfo | None = None


def cell_text(value: Any) -> str:
    """Spreadsheets hold whole numbers as floats."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def without_entities(text: str) -> str:
    """`html.unescape` alone would also change "me&notyou"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text
