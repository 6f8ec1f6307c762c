"""The early-detection corpora: MentalRiskES's JSON and eRisk's XML, a file for each subject."""

from typing import IO

from defusedxml.ElementTree import iterparse

from annotator.formats.posts.records import Producer, Row, Rows


def is_mentalriskes(row: Row) -> bool:
    return {"id_message", "message"} <= row.keys()


def mentalriskes(file_stem: str) -> Producer:
    roles = {"text": "message", "id": "id_message", "author": "nick"}
    return Producer("MentalRiskES", roles, lambda row: row | {"nick": row.get("nick") or file_stem})


def erisk_writings(text: IO[str]) -> Rows:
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


def _flatten_writing(row: Row) -> Row | None:
    text = "\n".join(filter(None, [row.get("TITLE"), row.get("TEXT")]))
    # Writings have no id, and a subject may say the same thing twice.
    date = row.get("DATE", "")
    return {"text": text, "id": date, "author": row["ID"], "date": date} if text else None


ERISK = Producer("eRisk", {"date": "date"}, _flatten_writing)
