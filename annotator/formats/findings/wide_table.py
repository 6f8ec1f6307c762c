"""A row for each post and a column for each label, with its codebook, for statistics programs."""

import io
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyreadstat

from annotator.domain.errors import Refusal, gettext_noop
from annotator.formats.datasets.writers.tables import EXCEL_ROWS, escaped


class Column(NamedTuple):
    name: str
    meaning: str
    values: Sequence[object]
    definition: str = ""
    is_binary: bool = False  # 1, 0, or empty where it is not known.


def _names(columns: Sequence[Column]) -> list[str]:
    """As SPSS wants them: distinct words of at most 64 bytes that start with a letter."""
    names: dict[str, str] = {}
    for column in columns:
        name = re.sub(r"\W", "_", column.name).encode()[:56].decode(errors="ignore").strip("_")
        if not name[:1].isalpha() or re.fullmatch(
            "(?i)all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with", name
        ):
            name = f"v_{name}"
        name += f"_{len(names) + 1}" * (name.casefold() in names)
        names[name.casefold()] = name
    return list(names.values())


def _frames(columns: Sequence[Column]) -> tuple[pd.DataFrame, pd.DataFrame]:
    named = dict(zip(_names(columns), columns, strict=True))
    table = pd.DataFrame(
        {
            name: pd.Series(one.values, dtype="Int8" if one.is_binary else None)
            for name, one in named.items()
        }
    )
    codebook = pd.DataFrame(
        [
            (
                name,
                one.meaning,
                "1 = yes, 0 = no, empty = not known" * one.is_binary,
                one.definition,
            )
            for name, one in named.items()
        ],
        columns=["column", "meaning", "values", "definition"],
    )
    return table, codebook


def csv_files(columns: Sequence[Column]) -> bytes:
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, frame in zip(("table.csv", "codebook.csv"), _frames(columns), strict=True):
            for column in frame.select_dtypes(["object", "str"]):
                frame[column] = frame[column].map(escaped)
            archive.writestr(name, frame.to_csv(index=False).encode("utf-8-sig"))
    return output.getvalue()


def excel_file(columns: Sequence[Column]) -> bytes:
    if len(columns[0].values) >= EXCEL_ROWS:
        raise Refusal(gettext_noop("Excel cannot hold so many rows. Choose another format."))
    options = {
        "options": {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    }
    with pd.ExcelWriter(output := io.BytesIO(), "xlsxwriter", engine_kwargs=options) as workbook:
        for name, frame in zip(("table", "codebook"), _frames(columns), strict=True):
            frame.to_excel(workbook, sheet_name=name, index=False, freeze_panes=(1, 0))
            workbook.sheets[name].set_column(0, len(frame.columns), 18 if name == "table" else 36)
    return output.getvalue()


def spss_file(columns: Sequence[Column], scratch: Path) -> bytes:
    """SPSS keeps the codebook inside the file."""
    table, _ = _frames(columns)
    binary = [name for name, one in zip(table, columns, strict=True) if one.is_binary]
    pyreadstat.write_sav(
        table.astype(dict.fromkeys(binary, float)),
        path := scratch / "table.sav",
        column_labels=[one.meaning.encode()[:250].decode(errors="ignore") for one in columns],
        variable_value_labels={name: {0: "no", 1: "yes"} for name in binary},
        variable_format=dict.fromkeys(binary, "F1.0"),
        variable_measure=dict.fromkeys(binary, "nominal"),
        row_compress=True,
    )
    return path.read_bytes()
