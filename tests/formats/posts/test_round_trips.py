"""Awkward posts, written in every format that is read, come back whole or are refused by name."""

import csv
import gzip
import html
import io
import json
from compression import zstd
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.errors import Refusal
from annotator.formats.posts.records import Rejection
from tests.formats.posts.files import word, workbook, zipped

PIECES = [
    *('"', '""', "'", ",", ";", "|", "\t", "\n", " ", ": ", "#", "\\", "&", "<", "{", "["),
    *(
        "content",
        "message",
        "id",
        "author",
        "label",
        "正文",
        "texto",
        "1",
        "好累",
        "Mañana",
        "😀",
        "so low",
    ),
]
POSTS = st.lists(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=6)
    .map("".join)
    .map(str.strip)
    .filter(bool),
    min_size=1,
    max_size=5,
)
MOMENT = "2024-03-25 21:07:00"


def table(posts, header=("id", "text"), delimiter=",", encoding="utf-8"):
    writer = csv.writer(file := io.StringIO(), delimiter=delimiter)
    writer.writerow(header)
    for number, text in enumerate(posts):
        writer.writerow(text if name in ("text", "微博正文", "Q1") else number for name in header)
    return file.getvalue().encode(encoding)


def json_lines(rows):
    return "\n".join(map(json.dumps, rows))


def parquet(posts):
    import pyarrow
    from pyarrow.parquet import write_table

    write_table(pyarrow.table({"text": posts}), buffer := io.BytesIO())
    return buffer.getvalue()


def spoken(posts):
    return [f"{('Therapist', 'Client')[number % 2]}: {text}" for number, text in enumerate(posts)]


def erisk(posts):
    writings = (
        f"<WRITING><DATE>{MOMENT}</DATE><TEXT>{html.escape(one)}</TEXT></WRITING>" for one in posts
    )
    return f"<INDIVIDUAL><ID>subject1</ID>{''.join(writings)}</INDIVIDUAL>"


def webvtt(posts):
    cues = (
        f"00:01.000 --> 00:02.000\n<v P{n}>{html.escape(one)}</v>" for n, one in enumerate(posts)
    )
    return "\n\n".join(["WEBVTT", *cues])


def each(row, pack=list):
    return lambda posts: pack([row(text) for text in posts])


WRITERS = {
    "commas.csv": table,
    "one-column.csv": partial(table, header=["text"]),
    "text-first.csv": partial(table, header=["text", "author"], delimiter=";", encoding="utf-16"),
    "tabs.tsv": partial(table, delimiter="\t"),
    "tabs.txt": partial(table, delimiter="\t", encoding="utf-8-sig"),
    "gb.csv": partial(table, encoding="gb18030"),
    "packed.csv.gz": lambda posts: gzip.compress(table(posts)),
    "packed.zip": lambda posts: zipped(a_csv=table(posts)),
    "book.xlsx": lambda posts: workbook(["text"], *([text] for text in posts)),
    "table.parquet": parquet,
    "array.json": each(lambda text: {"text": text}),
    "lines.jsonl": each(lambda text: {"text": text}, json_lines),
    "paragraphs.docx": lambda posts: word(*posts),
    "transcript.docx": lambda posts: word(*spoken(posts)),
    "transcript.txt": lambda posts: "\n".join(spoken(posts)),
    "whatsapp.txt": each(lambda text: f"25/03/2024, 21:07 - Mei: {text}", "\n".join),
    "erisk.xml": erisk,
    "7.csv": lambda posts: table(map(html.escape, posts), header=["微博id", "微博正文"]),
    "weibo.json": each(
        lambda text: {"text": html.escape(text)}, lambda rows: {"user": {}, "weibo": rows}
    ),
    "telegram.json": each(
        lambda text: {"id": 1, "type": "message", "text": text}, lambda rows: {"messages": rows}
    ),
    "reddit.zst": each(
        lambda text: {"id": "k", "created_utc": 1709644020, "body": html.escape(text)},
        lambda rows: zstd.compress(json_lines(rows).encode()),
    ),
    "subject1.json": each(lambda text: {"id_message": 1, "message": text, "date": MOMENT}),
    "label-studio.json": each(lambda text: {"data": {"text": text}, "annotations": []}),
    "label-studio.csv": partial(table, header=["annotation_id", "annotator", "text"]),
    "doccano.jsonl": each(lambda text: {"text": text, "label": [], "Comments": []}, json_lines),
    "prodigy.jsonl": each(lambda text: {"text": text, "answer": "accept"}, json_lines),
    "chat.jsonl": each(lambda text: {"messages": [{"role": "user", "content": text}]}, json_lines),
    "pathways.jsonl": each(lambda text: {"text": text, "units": []}, json_lines),
    # These have no way to write a line break, or a tab.
    "lines.txt": "\n".join,
    "train.txt": each(lambda text: f"{text}\tc", "\n".join),
    "teams.vtt": webvtt,
}
UNWRITABLE = {"lines.txt": "\n", "train.txt": "\n\t", "teams.vtt": "\n"}


@pytest.mark.parametrize("name", WRITERS)
def test_posts_come_back_whole_or_are_refused(read, name):
    outcomes = []

    @settings(max_examples=8 if name.endswith(".docx") else 25)
    @given(POSTS)
    def round_trip(posts):
        posts = [
            text.translate(dict.fromkeys(map(ord, UNWRITABLE.get(name, "")), " ")) for text in posts
        ]
        try:
            entries = read(name, WRITERS[name](posts))
        except Refusal:
            entries = None
        outcomes.append(
            is_whole := entries is not None
            and not any(isinstance(one, Rejection) for one in entries)
        )
        if is_whole:
            assert [record.text for record in entries] == posts

    round_trip()
    assert sum(outcomes) >= len(outcomes) / (2 if name == "gb.csv" else 1.25)
