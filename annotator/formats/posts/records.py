"""What every reader yields, and the limits that they share."""

from collections.abc import Mapping, Sequence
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

Row = dict[str, Any]


class Mark(NamedTuple):
    start: int
    end: int
    name: str  # As the file spells it.


class Labelling(NamedTuple):
    marks: Sequence[Mark]
    rater: str = ""  # Empty for final labels.
    is_skip: bool = False
    note: str = ""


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
    summaries: Mapping[str, str] | None = None  # By part; "" for the whole post.
    extra: Row | None = None
    is_onset: bool = False  # In a labelled timeline, the message at which one could tell.
    place: Place | None = None

    def label_whole(self, names: Sequence[str], rater: str = "") -> Record:
        """A labelled row is one unit."""
        end = len(self.text)
        self.spans = [(0, end)]
        self.labellings = [Labelling([Mark(0, end, name) for name in names], rater)]
        return self


class Place(NamedTuple):
    file: str
    line: int  # In a JSON array or Parquet file, the entry's number.


class Rejection(NamedTuple):
    place: Place
    cause: Refusal
    content: str = ""  # For the download of rejected rows; never for a message.


class BadRow(Refusal):
    """Stops a file at its first rejected row."""

    def __init__(self, rejection: Rejection) -> None:
        super().__init__(
            gettext_noop("%(file)s, line %(line)s: %(cause)s"),
            file=rejection.place.file,
            line=rejection.place.line,
            cause=rejection.cause,
        )


@dataclass
class Reading:
    """How to read a file and, once it is being read, what was found."""

    tree: SchemeTree | None = None  # None while the labels are still being collected.
    encoding: str = ""
    columns: Sequence[str] = ()  # For a file with no header.
    roles: Mapping[str, str] = field(default_factory=dict)  # Role to column, "" for none.
    date_order: str = ""  # "dmy" or "mdy".
    time_zone: tzinfo = UTC
    wants_labels: bool = True
    wants_authors: bool = False  # And dates, even with no labels.

    found_format: str = ""
    found_encoding: str = ""
    found_columns: Sequence[str] = ()
    found_roles: Mapping[str, str] = field(default_factory=dict)
    left_out: int = 0  # Entries that are no posts: service messages, bare media, deleted texts.


def cell_text(value: Any) -> str:
    """Spreadsheets hold whole numbers as floats."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
