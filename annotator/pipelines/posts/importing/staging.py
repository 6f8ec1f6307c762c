"""Checking records, and copying them into a temporary table."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypedDict

import orjson
from django.db import connection
from psycopg.adapt import PyFormat

from annotator.domain.choices import Span
from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.pathways.chains import Chains, checked_chains
from annotator.domain.posts.aligning import choices_from, units_around
from annotator.domain.posts.segmentation import check_spans
from annotator.domain.studies.schemes import SchemeTree, check_choices
from annotator.formats.posts.columns import SPLITS, folded
from annotator.formats.posts.reading import check_text
from annotator.formats.posts.records import NEEDS_AUTHOR, Record, Rejection, Row, cell_text
from annotator.models import Study
from annotator.models.posts.imports import Options
from annotator.models.privacy.encryption import cell_digest, encrypt, keyed_digest
from annotator.pipelines.posts.importing.turns import author_of_turn, speaker_key
from annotator.pipelines.privacy.masking import project_masker
from annotator.queries.privacy.arrivals import Arrivals, Recognition

BATCH_ROWS = 5000
BATCH_CHARACTERS = 5_000_000
SPLIT_BY_FIFTH = ("train", "train", "train", "validation", "test")
LANGUAGE_NAMES = {"chinese": "zh", "中文": "zh", "english": "en", "spanish": "es", "espanol": "es"}

COLUMNS = {
    "line": "bigint",
    "fingerprint": "uuid",
    "old_fingerprint": "uuid",  # As version 1 made it. Null where no post could have it.
    "is_masked_copy": "bool",  # An export of a stored post.
    "text_digest": "uuid",
    "pseudonym": "text",
    "external_id": "text",
    "original": "bytea",
    "language": "text",
    "named_split": "text",
    "hashed_split": "text",
    "written_at": "timestamptz",
    "extra": "text",
    "spans": "text",
    "answers": "text",
    "summaries": "text",
    "handle": "bytea",
    "original_extra": "bytea",
    "is_onset": "bool",
    "conversation": "uuid",
    "speaker": "text",
    "place": "float8",
    "replies_to": "text",
    "follows_parent": "bool",
    "is_context": "bool",
}
# In a binary copy, a uuid is just its sixteen bytes.
_SENT_AS = ["bytea" if kind == "uuid" else kind for kind in COLUMNS.values()]
_NO_TURN = (None, "", None, None, False, False)


class Answer(TypedDict):
    rater: str
    is_skip: bool
    note: str
    choices: list[list[Any]]
    chains: Chains | None


class BlankRow(Refusal):
    """It has no words to lose, so it does not stop an import."""

    def __init__(self) -> None:
        super().__init__(gettext_noop("The row has no text."))


class Staging:
    """Fills the table `staged`, which lasts until the transaction ends."""

    def __init__(self, study: Study, options: Options, reject: Callable[[Rejection], None]) -> None:
        self.arrivals, self.mask = Arrivals(study.project_id), project_masker(study.project_id)
        self.erased = self.unread_answers = 0
        self.has_gold_author = False
        self.speakers: Counter[str] = Counter()
        self._project, self._tree = str(study.project_id), study.tree
        self._options, self._reject = options, reject
        self._said: Counter[tuple[bytes, str]] = Counter()
        self._lines = 0
        self._has_past = study.project.posts.exists() or study.project.tombstones.exists()
        self._sealed_handle = lru_cache(BATCH_ROWS)(encrypt)

    def fill(self, entries: Iterable[Record | Rejection]) -> None:
        with connection.cursor() as cursor:
            # For a named type, psycopg would otherwise pick its one dumper that is written in Python.
            cursor.adapters.register_dumper(
                None, cursor.adapters.get_dumper(bytes, PyFormat.BINARY)
            )
            columns = ", ".join(f"{name} {kind}" for name, kind in COLUMNS.items())
            cursor.execute(f"CREATE TEMPORARY TABLE staged ({columns}) ON COMMIT DROP")
            for batch in _batches(entries):
                records = [entry for entry in batch if isinstance(entry, Record)]
                for record in records:
                    if record.speaker and not record.author:
                        record.author = author_of_turn(record)
                known = iter(self.arrivals.recognise(records))
                rows = []
                for entry in batch:
                    if isinstance(entry, Rejection):
                        self._reject(entry)
                    elif row := self._checked_row(entry, next(known)):
                        rows.append(row)
                with cursor.copy("COPY staged FROM STDIN (FORMAT BINARY)") as copy:
                    copy.set_types(_SENT_AS)
                    for row in rows:
                        copy.write_row(row)
            cursor.execute(
                "ANALYZE staged (line, fingerprint, text_digest, pseudonym, named_split, conversation)"
            )

    def _checked_row(self, record: Record, known: Recognition) -> tuple[Any, ...] | None:
        gold = self._options.get("gold")
        if gold and (key := gold.get(known.pseudonym or "")):
            self.has_gold_author = True
            record.label_whole([key])
        if known.is_erased:
            self.erased += 1
            return None
        try:
            return self._row(record, known)
        except Refusal as cause:
            assert record.place
            self._reject(Rejection(record.place, cause))
            return None

    def _row(self, record: Record, known: Recognition) -> tuple[Any, ...]:
        project, tree, options = self._project, self._tree, self._options
        text, author, date = record.text, record.author, record.written_at
        if not (words := "".join(text.split())):
            raise BlankRow
        if not author and tree.is_timeline:
            raise Refusal(NEEDS_AUTHOR)
        if len(record.id) > 500 or len(record.replies_to or "") > 500:
            raise Refusal(gettext_noop("An id can have 500 characters at most."))
        split = options.get("split") or (record.split and _split(record.split))
        fingerprint = keyed_digest(
            project, record.id, author, words, str(date and date.timestamp())
        )
        turn: tuple[Any, ...] = _NO_TURN
        if record.conversation or record.replies_to is not None:
            turn = self._turn(record)
            if record.replies_to is None:
                fingerprint = self._fingerprint_of_turn(record, fingerprint)
        spans, answers = None, None
        if record.labellings or record.spans:
            spans = units_of(record, tree)
            answers = list(self._answers(record, spans))
        summaries = None
        if record.summaries:
            check_text("".join(one.part + one.text for one in record.summaries))
            summaries = [one._asdict() | {"text": self.mask(one.text)} for one in record.summaries]
        extra = _extra(record.extra) if record.extra else None
        digests = extra and {name: cell_digest(project, value) for name, value in extra.items()}
        self._lines += 1
        return (
            self._lines,
            known.fingerprint.bytes if known.fingerprint else fingerprint,
            keyed_digest(project, record.id, author, text) if self._has_past else None,
            bool(known.fingerprint),
            keyed_digest(project, text.strip()),
            known.pseudonym,
            record.id,
            encrypt(text),
            options.get("language") or (record.language and _language(record.language)),
            split or None,
            SPLIT_BY_FIFTH[zlib.crc32((author or text.strip()).encode()) % 5],
            date,
            _as_json(digests) or "{}",
            _as_json(spans),
            _as_json(answers),
            _as_json(summaries),
            self._sealed_handle(author) if author else None,
            encrypt(orjson.dumps(extra).decode()) if extra else None,
            record.is_onset,
            *turn,
        )

    def _turn(self, record: Record) -> tuple[Any, ...]:
        speaker = record.speaker and speaker_key(self._project, record.speaker)
        labelled = self._options.get("speakers")
        is_context = bool(speaker and labelled and speaker not in labelled)
        if speaker:
            self.speakers[speaker] += 1
        if is_context and record.labellings:
            self.unread_answers += any(answer.marks for answer in record.labellings)
            record.labellings, record.spans = (), None
        # With reply ids alone, a thread goes by its opening's id, which `number_turns` hands down.
        if not (name := record.conversation or record.replies_to or record.id):
            return _NO_TURN
        conversation = keyed_digest(self._project, "conversation", name)
        return (
            conversation,
            speaker,
            record.turn,
            record.replies_to,
            bool(record.replies_to and not record.conversation),
            is_context,
        )

    def _fingerprint_of_turn(self, record: Record, plain: bytes) -> bytes:
        """The same words said twice are two turns, unless an id or a number makes them one."""
        where = (record.conversation, record.speaker.casefold(), str(record.turn))
        fingerprint = keyed_digest(plain.hex(), *where)
        if record.id or record.turn is not None:
            return fingerprint
        said = fingerprint, record.labellings[0].rater if record.labellings else ""
        self._said[said] += 1
        return keyed_digest(fingerprint.hex(), str(self._said[said]))

    def _answers(self, record: Record, spans: Sequence[Span]) -> Iterator[Answer]:
        tree = self._tree
        for marks, rater, is_skip, note, chains in record.labellings:
            choices = choices_from(marks, spans, tree)
            check_text(rater + note)
            if (is_skip and not rater) or (not is_skip and not choices and not tree.multiple):
                continue
            if not is_skip:
                check_choices(choices, tree, unit_count=len(spans))
            listed = [list(choice) for choice in sorted(choices)]
            yield Answer(
                rater=rater,
                is_skip=is_skip,
                note=self.mask(note),
                choices=listed,
                chains=checked_chains(chains, choices, len(spans)),
            )


def _batches(entries: Iterable[Record | Rejection]) -> Iterator[list[Record | Rejection]]:
    batch, size = [], 0
    for entry in entries:
        batch.append(entry)
        size += len(entry.text) if isinstance(entry, Record) else 0
        if len(batch) == BATCH_ROWS or size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _as_json(value: object) -> str | None:
    return orjson.dumps(value).decode() if value else None


def _split(name: str) -> str:
    if folded(name) and folded(name) not in SPLITS:
        raise Refusal(gettext_noop("A split must be train, validation or test."))
    return SPLITS.get(folded(name), "")


def _language(name: str) -> str:
    """Any other language is told from the text, like a missing one."""
    code = LANGUAGE_NAMES.get(folded(name), name.strip()[:2].lower())
    return code if code in LANGUAGE_NAMES.values() else ""


def _extra(extra: Row) -> dict[str, str]:
    """Null characters and halves of emoji in other columns are repaired, not worth a post."""

    def repaired(text: str) -> str:
        return text.replace("\0", "\ufffd").encode(errors="replace").decode()

    return {
        repaired(name): repaired(text)
        for name, value in extra.items()
        if (text := cell_text(value))
    }


def units_of(record: Record, tree: SchemeTree) -> Sequence[Span]:
    if tree.level != "sentence":
        return [(0, len(record.text))]
    if record.spans:
        if list(record.spans) != [(0, len(record.text))]:
            check_spans(record.spans, record.text)
        return record.spans
    marked = {(mark.start, mark.end) for answer in record.labellings for mark in answer.marks}
    return units_around(record.text, sorted(marked))
