"""Checking records, and copying them into temporary tables."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import orjson
from django.db import connection

from annotator.domain.choices import Span
from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.posts.aligning import choices_from, units_around
from annotator.domain.posts.segmentation import check_spans
from annotator.domain.studies.schemes import SchemeTree, check_choices
from annotator.formats.posts.columns import folded
from annotator.formats.posts.reading import check_text
from annotator.formats.posts.records import NEEDS_AUTHOR, Record, Rejection, cell_text
from annotator.models import Split, Study
from annotator.models.privacy.encryption import cell_digest, encrypt, keyed_digest, pseudonym_of
from annotator.pipelines.privacy.masking import masked_text

SPLIT_NAMES = {
    name: split
    for split, names in {
        "": "",
        Split.TRAIN.value: "train training 训练 训练集 entrenamiento",
        Split.VALIDATION.value: "validation valid val dev 验证 验证集 validacion",
        Split.TEST.value: "test testing 测试 测试集 prueba",
    }.items()
    for name in names.split(" ")
}
SPLIT_BY_FIFTH = ("train", "train", "train", "validation", "test")
LANGUAGE_NAMES = {"chinese": "zh", "中文": "zh", "english": "en", "spanish": "es", "espanol": "es"}

COLUMNS = {
    "line": "bigint",
    "fingerprint": "uuid",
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
}


def stage(
    records: Iterable[Record | Rejection],
    study: Study,
    *,
    split: str,
    language: str,
    gold: Mapping[str, str],
    reject: Callable[[Rejection], None],
) -> None:
    """Fill the table `staged`, which lasts until the transaction ends."""
    project, tree = str(study.project_id), study.tree
    with connection.cursor() as cursor:
        columns = ", ".join(f"{name} {kind}" for name, kind in COLUMNS.items())
        cursor.execute(f"CREATE TEMPORARY TABLE staged ({columns}) ON COMMIT DROP")
        with cursor.copy("COPY staged FROM STDIN") as copy:
            for line, record in enumerate(records):
                if isinstance(record, Rejection):
                    reject(record)
                    continue
                try:
                    if gold and (key := gold.get(pseudonym_of(project, record.author))):
                        record.label_whole([key])
                    row = _row(record, project, tree, split, language)
                except Refusal as cause:
                    assert record.place
                    reject(Rejection(record.place, cause, record.text))
                else:
                    copy.write_row((line, *row))
        cursor.execute("ANALYZE staged (fingerprint, text_digest, pseudonym, named_split)")


def _row(
    record: Record, project: str, tree: SchemeTree, split: str, language: str
) -> tuple[Any, ...]:
    text, author = record.text, record.author
    if not text or text.isspace():
        raise Refusal(gettext_noop("The row has no text."))
    if tree.is_timeline and not author:
        raise Refusal(NEEDS_AUTHOR)
    if len(record.id) > 500:
        raise Refusal(gettext_noop("An id can have 500 characters at most."))
    if not split and record.split:
        split = _split(record.split)
    spans, answers = None, None
    if record.labellings or record.spans:
        spans = units_of(record, tree)
        answers = list(_answers(record, spans, tree))
    check_text("".join((record.summaries or {}).values()))
    summaries = {part: masked_text(text) for part, text in (record.summaries or {}).items()}
    extra = _extra(record.extra) if record.extra else {}
    return (
        keyed_digest(project, record.id, author, text).hex(),
        keyed_digest(project, text.strip()).hex(),
        pseudonym_of(project, author) if author else None,
        record.id,
        encrypt(text),
        language or (record.language and _language(record.language)),
        split or None,
        SPLIT_BY_FIFTH[zlib.crc32((author or text.strip()).encode()) % 5],
        record.written_at,
        orjson.dumps({name: cell_digest(project, value) for name, value in extra.items()}).decode(),
        spans and orjson.dumps(spans).decode(),
        orjson.dumps(answers).decode() if answers else None,
        orjson.dumps(summaries).decode() if summaries else None,
        encrypt(author) if author else None,
        encrypt(orjson.dumps(extra).decode()) if extra else None,
        record.is_onset,
    )


def _split(name: str) -> str:
    if folded(name) not in SPLIT_NAMES:
        raise Refusal(gettext_noop("A split must be train, validation or test."))
    return SPLIT_NAMES[folded(name)]


def _language(name: str) -> str:
    """Any other language is told from the text, like a missing one."""
    code = LANGUAGE_NAMES.get(folded(name), name.strip()[:2].lower())
    return code if code in LANGUAGE_NAMES.values() else ""


def _extra(extra: dict[str, Any]) -> dict[str, str]:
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


def _answers(record: Record, spans: Sequence[Span], tree: SchemeTree) -> Iterator[dict[str, Any]]:
    for marks, rater, is_skip, note in record.labellings:
        choices = choices_from(marks, spans, tree)
        check_text(rater + note)
        if (is_skip and not rater) or (not is_skip and not choices and not tree.multiple):
            continue
        if not is_skip:
            check_choices(choices, tree, unit_count=len(spans))
        listed = [list(choice) for choice in sorted(choices)]
        yield {"rater": rater, "is_skip": is_skip, "note": masked_text(note), "choices": listed}
