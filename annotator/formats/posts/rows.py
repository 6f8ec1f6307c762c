"""A row as a record."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from unicodedata import normalize

from annotator.domain.errors import Refusal, gettext_noop
from annotator.formats.posts.columns import NoTextColumn, column_called, exact_id, role_of, roles_in
from annotator.formats.posts.dates import order_shown_by, parse_date
from annotator.formats.posts.labels import (
    binary_among,
    flag_columns,
    label_names,
    seems_labels,
    ticked,
)
from annotator.formats.posts.records import (
    MISFITS,
    PartSummary,
    Producer,
    Reading,
    Record,
    Row,
    cell_text,
)

OPENING_TURNS = 5
_WITHOUT_LABELS = {"text", "id", "conversation", "speaker", "turn", "reply_to"}


class RowReader:
    """Turns rows into records, with the roles that the first of them show."""

    def __init__(self, sample: Sequence[Row], reading: Reading, producer: Producer) -> None:
        self.reading, self.producer = reading, producer
        self._find_roles(sample)

    def _find_roles(self, sample: Sequence[Row]) -> None:
        reading, producer, found = self.reading, self.producer, self.reading.found
        sample = list(_flattened(sample, producer))
        found.columns = list(dict.fromkeys(key for row in sample for key in row))
        found.roles = roles = roles_in(sample, reading, producer.roles) if sample else {}
        if sample and "text" not in roles and reading.needs_text:
            raise NoTextColumn
        self.used = {column for columns in roles.values() for column in columns}
        self.are_flags = False
        self.variables = {
            name: column_called(name, found.columns) for name in reading.variables if sample
        }
        if reading.wants_labels:
            self._find_labels(sample, roles)
        self.label_columns = roles.get("labels", [])
        wanted = _WITHOUT_LABELS | ({"author", "date"} if reading.wants_authors else set())
        self.roles = {
            role: columns[0]
            for role, columns in roles.items()
            if reading.wants_labels or role in wanted
        }
        self.is_blank = not sample  # Every row so far was left out, so the roles must wait.
        self.time_zone = producer.time_zone or reading.time_zone
        dates = (row.get(self.roles.get("date", "")) for row in sample)
        self.date_order = reading.date_order or order_shown_by(dates)
        self.has_turns = not self.roles.keys().isdisjoint({"conversation", "speaker", "reply_to"})
        self.scope, self.last_conversation = self._scope(sample), ""

    def _find_labels(self, sample: Sequence[Row], roles: dict[str, list[str]]) -> None:
        reading, found, extras = self.reading, self.reading.found, self.producer.extras
        others = [
            column
            for column in found.columns
            if column not in {*self.used, *self.variables.values()}
        ]
        others = [column for column in others if extras is None or column in extras]
        chosen = roles.get("labels", [])
        found.binary_columns = binary = binary_among([*chosen, *others], sample)
        if chosen:
            self.are_flags = set(chosen) <= set(binary) and (
                len(chosen) > 1 or bool(reading.tree and reading.tree.key_for(chosen[0]))
            )
        elif "labels" not in {*reading.roles, *self.producer.roles} and (
            flags := flag_columns(others, binary, reading.tree)
        ):
            roles["labels"], self.are_flags = flags, True
            self.used.update(flags)
        found.unread_labels += [
            column
            for column in others
            if column not in {*self.used, *found.unread_labels}
            and seems_labels(column, sample, reading.tree)
        ]

    def _scope(self, sample: Sequence[Row]) -> str:
        """Every file has its own session 1, so a file with no real ids is known by its opening."""
        column = self.roles.get("conversation")
        is_chosen = "conversation" in {*self.reading.roles, *self.producer.roles}
        if not self.has_turns or (column and (is_chosen or role_of(column))):
            return ""
        texts = (cell_text(row.get(self.roles.get("text", ""))) for row in sample[:OPENING_TURNS])
        opening = "".join("".join(texts).split()).encode(errors="replace")
        return hashlib.blake2b(opening, digest_size=8).hexdigest()

    def __call__(self, raw: Row) -> Record | None:
        producer, reading = self.producer, self.reading
        row = producer.flatten(raw) if producer.flatten else raw
        if row is None:
            return None
        if self.is_blank:
            self._find_roles([raw])
        values = {role: row.get(column) for role, column in self.roles.items()}
        text = values.get("text")
        if reading.needs_text and (self.roles["text"] not in row or isinstance(text, dict | list)):
            raise Refusal(gettext_noop("The row has no text."))
        record = Record(cell_text(text))
        if "id" in values:
            record.id = exact_id(values["id"])
        if "author" in values:
            record.author = normalize("NFC", exact_id(values["author"]))  # As it would be typed.
        if "date" in values:
            record.written_at = parse_date(values["date"], self.time_zone, self.date_order)
        if self.has_turns:
            self._place_turn(record, values)
        if reading.wants_labels:
            self._describe(record, row, values)
            if producer.annotate:
                producer.annotate(record, raw, self.label_columns)
            elif (names := self._label_names(row, record)) is not None:
                record.label_whole(names, cell_text(values.get("annotator")).strip())
        return record

    def _place_turn(self, record: Record, values: Row) -> None:
        record.speaker = normalize("NFC", cell_text(values.get("speaker")).strip())
        name = exact_id(values.get("conversation"))
        if record.speaker:  # In a spreadsheet, often only a conversation's first row names it.
            name = self.last_conversation = name or self.last_conversation
        if name or record.speaker:
            record.conversation = self.scope + name or "-"
        if "reply_to" in values:
            record.replies_to = exact_id(values["reply_to"]) or (None if record.speaker else "")
        if turn := cell_text(values.get("turn")).strip():
            record.turn = float(turn)

    def _describe(self, record: Record, row: Row, values: Row) -> None:
        if "split" in values:
            record.split = cell_text(values["split"])
        if "language" in values:
            record.language = cell_text(values["language"])
        if "summary" in values and (summary := cell_text(values["summary"]).strip()):
            record.summaries = [PartSummary(summary)]
        if row.keys() <= self.used and not self.variables:
            return
        kept = row if self.producer.extras is None else self.producer.extras
        record.extra = {name: row[name] for name in kept if name not in self.used and name in row}
        for name, column in self.variables.items():
            record.extra[name] = record.extra.pop(column, row.get(column))

    def _label_names(self, row: Row, record: Record) -> list[str] | None:
        if self.are_flags:
            return ticked(row, self.label_columns)
        columns = self.label_columns
        if not columns and record.extra and "labels" not in self.reading.roles:
            # A later line of JSON may bring a field that the first thousand lacked.
            columns = [name for name in ("labels", "label") if name in record.extra]
        names = None
        for column in columns:
            if (more := label_names(row.get(column), self.reading.tree)) is not None:
                names = [*(names or ()), *more]
        return names


def _flattened(sample: Sequence[Row], producer: Producer) -> Iterator[Row]:
    for row in sample:
        with suppress(Refusal, *MISFITS):  # It is rejected when its turn comes.
            if flat := producer.flatten(row) if producer.flatten else row:
                yield flat
