"""What a file is, and which tool wrote it. A producer is known by its whole signature."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from annotator.domain.errors import gettext_noop
from annotator.formats import timelines
from annotator.formats.posts import json_files, office, tables
from annotator.formats.posts.columns import folded, role_of
from annotator.formats.posts.gold import is_gold
from annotator.formats.posts.readers import (
    doccano,
    label_studio,
    own,
    prodigy,
    reddit,
    subjects,
    telegram,
    training_sets,
    transcripts,
    weibo,
    whatsapp,
)
from annotator.formats.posts.records import NotPosts, Producer, Reading, Row, Rows, cell_text
from annotator.formats.posts.sources import (
    OPENING_LINES,
    Source,
    bare_lines,
    encoding_of,
    open_text,
    opening_lines,
)


class Part(NamedTuple):
    """A file's rows, or one sheet's."""

    format: str
    rows: Rows
    producer: Producer | None = None  # None where only the rows can tell.
    has_entries: bool = False  # And no lines.


class LabelsOnly(NotPosts):
    def __init__(self, name: str) -> None:
        super().__init__(
            gettext_noop(
                "%(name)s holds a label for each author, and no posts. "
                "Give it together with the posts (--gold)."
            ),
            name=name,
        )


def parts_of(source: Source, reading: Reading) -> Iterator[Part]:
    magic = source.head(4)
    if magic == b"PAR1":
        yield Part("Parquet", tables.parquet_rows(source), has_entries=True)
    elif office.is_word(source):
        yield from _word_parts(source, reading)
    elif magic in (b"PK\3\4", b"\xd0\xcf\x11\xe0"):
        for lines in office.sheets(source, reading):
            yield Part("Excel", tables.named_rows(lines, reading))
    elif magic:
        reading.found.encoding = encoding = encoding_of(source, reading)
        yield _text_part(source, encoding, reading)


def _word_parts(source: Source, reading: Reading) -> Iterator[Part]:
    paragraphs, known = office.word_document(source, reading)
    lines = "\n".join(paragraphs).split("\n")
    if known:
        reading.found.headings += sum(bool(line.strip()) for line in paragraphs)
        yield from (Part("Word", tables.named_rows(iter(table), reading)) for table in known)
    elif _is_transcript(lines[:OPENING_LINES], reading):
        yield Part("Word", transcripts.turns(lines, reading.found), transcripts.TRANSCRIPT)
    else:
        yield Part("Word", _line_rows(paragraphs), Producer("Word"))


def _is_transcript(opening: Sequence[str], reading: Reading) -> bool:
    return reading.layout == "transcript" if reading.layout else transcripts.is_transcript(opening)


def _line_rows(lines: Iterable[str]) -> Rows:
    return ((number, {"text": line}) for number, line in enumerate(lines, 1) if line.strip())


def _text_part(source: Source, encoding: str, reading: Reading) -> Part:
    with open_text(source, encoding) as text:
        start = text.read(4096).lstrip("\ufeff \t\r\n")
    suffix, lines = source.path.suffix.lower(), bare_lines(source, encoding)
    if reading.layout == "lines":
        return Part("TXT", _line_rows(lines), Producer("TXT"))
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'(\[\s*)?\{\s*"[^"]*"\s*:', start):
        return _json_part(source, encoding)
    if suffix == ".xml":
        return Part("XML", _writings(source, encoding), subjects.ERISK, has_entries=True)
    if start.startswith("WEBVTT") and "-->" in start:
        return Part("WebVTT", transcripts.cue_turns(lines), transcripts.WEBVTT)
    opening = opening_lines(source, encoding)
    if not reading.roles.get("text") and not reading.columns and is_gold(opening):
        raise LabelsOnly(source.name)
    is_prose = suffix == ".txt" and reading.layout != "table" and not reading.columns
    if (is_prose or reading.layout == "transcript") and (
        part := _prose_part(source, encoding, opening, reading)
    ):
        return part
    return Part(
        "CSV", tables.named_rows(tables.delimited_lines(source, encoding, reading), reading)
    )


def _writings(source: Source, encoding: str) -> Rows:
    with open_text(source, encoding) as text:
        yield from subjects.erisk_writings(text)


def _prose_part(source: Source, encoding: str, opening: list[str], reading: Reading) -> Part | None:
    """A .txt file may also be a table, which gives None."""
    lines, stem = bare_lines(source, encoding), source.path.stem
    if whatsapp.is_export(opening):
        return Part("TXT", whatsapp.messages(lines), whatsapp.WHATSAPP)
    if weibo.is_spider_text(opening):
        raise NotPosts(
            gettext_noop(
                "%(name)s is weiboSpider’s printout. Import its CSV or JSON file instead."
            ),
            name=source.name,
        )
    if not reading.layout and _has_header(source, encoding, reading):
        return None
    if _is_transcript(opening, reading):
        return Part("TXT", transcripts.turns(list(lines), reading.found), transcripts.TRANSCRIPT)
    if training_sets.is_paddle(opening, stem, reading.tree):
        return Part("TXT", _line_rows(lines), training_sets.paddle(stem))
    if len(opening) > 1 and all("\t" in line.strip() for line in opening):
        return None
    return Part("TXT", _line_rows(lines), Producer("TXT"))


def _has_header(source: Source, encoding: str, reading: Reading) -> bool:
    """Among lines of prose, it takes more than a word that a column could be called."""
    opening = tables.opening_of(tables.delimited_lines(source, encoding, reading))
    if (at := tables.header_among(opening, reading)) is None:
        return False
    header, *rows = [cells if isinstance(cells, list) else [] for _, cells in opening[at:]]
    chosen = folded(reading.roles.get("text") or "text")
    is_named = at == 0 and chosen in map(folded, header)
    is_regular = len(header) == 1 or sum(len(cells) == len(header) for cells in rows) * 2 > len(
        rows
    )
    return is_regular and (is_named or tables.known_names(header, reading) > 1)


def _json_part(source: Source, encoding: str) -> Part:
    def document(prefix: str, producer: Producer | None = None) -> Part:
        rows = json_files.document_rows(source, encoding, prefix)
        return Part("JSON", rows, producer, has_entries=True)

    lines = Part("JSON Lines", json_files.line_rows(source, encoding))
    if json_files.is_json_lines(source, encoding):
        return lines
    paths = json_files.outline(source, encoding)
    if telegram.is_export(paths):
        messages = telegram.messages(json_files.events(source, encoding))
        return Part("JSON", messages, telegram.TELEGRAM, has_entries=True)
    if "weibo" in paths and "user" in paths:
        return document(
            "weibo.item", weibo.producer((), cell_text(paths.get("user.id")) or source.path.stem)
        )
    if paths.get("") is None and "" in paths:
        return document("item")
    is_post = "messages.item.role" in paths or "annotations" in paths or paths.get("data") == {}
    is_post |= "created_utc" in paths
    is_post |= any(role_of(path) == "text" and paths[path] for path in paths if "." not in path)
    lists = [path for path in paths if re.fullmatch(r"[^.]+\.item", path) and paths[path] == {}]
    if len(lists) == 1 and not is_post:  # {"posts": [...]}
        return document(lists[0])
    return lines if not paths or source.name.endswith("l") else document("")


def recognised(
    part: Part, sample: list[Row], source: Source, reading: Reading, *, is_member: bool
) -> tuple[Part, list[Row]]:
    """Give the part its producer. Our own exports' rows are regrouped, and so sampled again."""
    if part.producer:
        return part, sample
    if not sample or reading.layout == "table":
        return part._replace(producer=Producer(part.format)), sample
    if own.is_unit_table(sample[0]):
        rows = own.grouped(part.rows, is_escaped=part.format == "CSV")
    elif own.is_post(sample[0]):
        rows = timelines.unfolded(part.rows) if "messages" in sample[0] else part.rows
    else:
        producer = _producer_of(sample, source, reading, is_member=is_member)
        return part._replace(producer=producer or Producer(part.format)), sample
    opening = list(islice(rows, len(sample)))
    part = part._replace(rows=chain(opening, rows), producer=own.PATHWAYS)
    return part, [row for _, row in opening if isinstance(row, dict)]


def _producer_of(
    sample: list[Row], source: Source, reading: Reading, *, is_member: bool
) -> Producer | None:
    first, stem = sample[0], source.path.stem
    if weibo.is_user_list(first):
        raise NotPosts(gettext_noop("%(name)s lists users, and holds no posts."), name=source.name)
    if weibo.is_crawled(first):
        return weibo.producer(first, stem if weibo.is_one_users(first) else "")
    if reddit.is_dump(first):
        return reddit.producer(first)
    if subjects.is_mentalriskes(first):
        return subjects.mentalriskes(stem)
    if training_sets.is_chat(first):
        return training_sets.CHAT
    if prodigy.is_export(sample):
        return prodigy.producer(reading.found)
    if label_studio.is_task(first):
        return label_studio.task_producer(reading)
    if label_studio.is_flat(first):
        return label_studio.flat_producer(sample, reading)
    if doccano.is_export(sample):
        return doccano.producer(stem if is_member and stem != "all" else "")
    if "ResponseId" in first:
        return Producer("Qualtrics", {"id": "ResponseId"})
    return None
