"""CSV and Excel: a row for each unit's final labels, then one for each rater's."""

import csv
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from annotator.formats.datasets.writers.posts import TURN_FIELDS, Export, UnwritablePost
from annotator.formats.posts.records import Row

LABEL_SEPARATOR = ";"
SUMMARY_COLUMNS = {"": "summary"} | {part: f"summary_{part}" for part in "abcd"}
COLUMNS = [
    *("id", "author", "language", "split", "rater", "status", "unit", "start", "end", "text"),
    *("labels", "reason", *SUMMARY_COLUMNS.values(), "post_text", *TURN_FIELDS, "chains"),
]
EXCEL_ROWS = 1_048_576
EXCEL_CELL_LENGTH = 32_767
_RUNS_AS_FORMULA = re.compile(r"['\t\r\n]|\s*[=+\-@＝＋－＠]")


def escaped(cell: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running the cell."""
    return f"'{cell}" if isinstance(cell, str) and _RUNS_AS_FORMULA.match(cell) else cell


def unescaped(cell: str) -> str:
    return cell.removeprefix("'")


def _rows(post: Row) -> Iterator[list[Any]]:
    summaries = (
        "\n".join(entry["text"] for entry in post["summaries"] if entry["part"] == part)
        for part in SUMMARY_COLUMNS
    )
    once = [post["reason"], *summaries, post["text"]]
    final = post | {"rater": "", "labels": [unit["labels"] for unit in post["units"]]}
    for answer in [final, *post.get("raters", [])]:
        for position, (unit, labels) in enumerate(
            zip(post["units"], answer["labels"], strict=True)
        ):
            yield [
                *(post["id"], post["author"] or "", post["language"], post["split"]),
                *(answer["rater"], answer["status"], position, unit["start"], unit["end"]),
                *(unit["text"], LABEL_SEPARATOR.join(labels), *once),
                *(post.get(name) for name in TURN_FIELDS),
                LABEL_SEPARATOR.join(
                    str(number)
                    for number, chain in enumerate(answer.get("chains") or (), 1)
                    if position in chain
                ),
            ]
            once = [""] * len(once)


def write_csv(export: Export, path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the BOM.
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for post in export.posts():
            if post["id"].isdecimal() and (len(post["id"]) > 11 or re.match("0.", post["id"])):
                post["id"] += "\t"  # Excel would round it, or drop its zeros.
            writer.writerows(map(escaped, row) for row in _rows(post))


def write_xlsx(export: Export, path: Path) -> None:
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
    with Workbook(path, options) as workbook:
        workbook.set_properties({"created": datetime(2000, 1, 1)})  # Same data, same bytes.
        sheet, number = _new_sheet(workbook), 1
        for post in export.posts():
            rows = list(_rows(post))
            if max(len(str(cell).encode("utf-16-le")) for cell in rows[0]) > 2 * EXCEL_CELL_LENGTH:
                raise UnwritablePost(post)
            if number + len(rows) > EXCEL_ROWS:
                sheet, number = _new_sheet(workbook), 1
            for row in rows:
                for column, cell in enumerate(row):
                    if isinstance(cell, int):
                        sheet.write_number(number, column, cell)
                    elif cell:
                        sheet.write_string(number, column, cell)
                number += 1


def _new_sheet(workbook: Any) -> Any:
    sheet = workbook.add_worksheet()
    sheet.freeze_panes(1, 0)
    sheet.set_column(COLUMNS.index("text"), COLUMNS.index("labels"), 50)
    sheet.write_row(0, 0, COLUMNS)
    return sheet
