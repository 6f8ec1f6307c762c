"""The early-detection corpora: MentalRiskES's JSON and eRisk's XML, a file for each subject."""

from collections.abc import Iterator
from datetime import tzinfo
from typing import IO

from defusedxml.ElementTree import iterparse

from annotator.formats.posts.dates import parse_date
from annotator.formats.posts.records import Record, Row, cell_text


def is_mentalriskes(row: Row) -> bool:
    return {"id_message", "message"} <= row.keys()


def read_mentalriskes(row: Row, file_stem: str, zone: tzinfo) -> Record:
    return Record(
        cell_text(row["message"]),
        id=cell_text(row["id_message"]),
        author=cell_text(row.get("nick")) or file_stem,
        written_at=parse_date(row.get("date"), zone),
    )


def erisk_writings(text: IO[str]) -> Iterator[tuple[int, Row]]:
    subject, number = "", 0
    for _, element in iterparse(text):
        if element.tag == "ID":
            subject = (element.text or "").strip()
        elif element.tag == "WRITING":
            number += 1
            yield (
                number,
                {part.tag: (part.text or "").strip() for part in element} | {"ID": subject},
            )
            element.clear()


def read_erisk(row: Row, zone: tzinfo) -> Record | None:
    text = "\n".join(filter(None, [row.get("TITLE"), row.get("TEXT")]))
    if not text:
        return None
    # Writings have no id, and a subject may say the same thing twice.
    date = row.get("DATE", "")
    return Record(text, id=date, author=row["ID"], written_at=parse_date(date, zone))
