"""A scheme as people write one: a table with a row for each label, in one language."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.studies.schemes import Label, SchemeTree, in_language

MOST_ROWS = 100
HEADINGS = {
    heading: field
    for field, headings in {
        "name": "name,label,label name,code name,名称,标签,nombre,etiqueta",
        "code": "code,key,id,代码,编码,codigo,código,clave",
        "parent": "parent,category,theme,subtype of,上级,类别,主题,padre,categoria,categoría,tema",
        "definition": "definition,description,meaning,定义,说明,definicion,definición,descripción",
        "examples": "example,examples,例子,示例,例句,ejemplo,ejemplos",
        "scale": "scale,range,量表,范围,escala",
        "tolerance": "tolerance,容差,tolerancia",
    }.items()
    for heading in headings.split(",")
}
_RANGE = re.compile(r"(-?\d{1,4})\s*[-–—~～]\s*(-?\d{1,4})(?:\s*/\s*(\d{1,4}))?")


@dataclass(frozen=True)
class Entry:
    name: str = ""
    is_subtype: bool = False  # Of the nearest main label above it.
    definition: str = ""
    examples: str = ""  # One on each line.
    scale: str = ""  # "0-4", or with a step, "0-100/5".
    tolerance: str = ""
    code: str = ""  # What files call it, or its key in a built-in scheme.


def read_codebook(pasted: str) -> list[Entry]:
    """With no headings, the columns are name, definition and example."""
    try:
        lines = csv.reader(io.StringIO(pasted), delimiter="\t" if "\t" in pasted else ",")
        rows = [[cell.strip() for cell in row] for row in lines if "".join(row).strip()]
    except csv.Error:
        rows = []
    fields = [HEADINGS.get(cell.casefold(), "") for cell in (rows or [[]])[0]]
    if {"name", "code"} & set(fields):
        del rows[0]
    else:
        fields = ["name", "definition", "examples"]
    families: dict[str, list[Entry]] = {}
    records = [dict(zip(fields, row, strict=False)) for row in rows]
    names = {record.get("code"): record.get("name") for record in records}
    for record in records:
        record.pop("", None)
        parent = record.pop("parent", "")
        parent = parent and (names.get(parent) or parent)
        entry = Entry(
            is_subtype=bool(parent),
            **record | {"name": record.get("name") or record.get("code", "")},
        )
        family = families.setdefault(parent or entry.name, [Entry(parent)])
        if parent or family[0] not in (Entry(), Entry(entry.name)):
            family.append(entry)
        else:
            family[0] = entry
    entries = [entry for family in families.values() for entry in family]
    if not 0 < len(entries) <= MOST_ROWS:
        raise Refusal(
            gettext_noop("Paste a table with a row for each label, up to %(most)s."), most=MOST_ROWS
        )
    return entries


def entries_of(tree: SchemeTree, language: str) -> list[Entry]:
    return [_entry(label, language) for label in tree.labels]


def _entry(label: Label, language: str) -> Entry:
    return Entry(
        name=in_language(label.name, language),
        is_subtype=bool(label.parent),
        definition=in_language(label.definition, language),
        examples="\n".join(in_language(label.examples, language)),
        code=label.key,
    )


def label_documents(
    entries: Sequence[Entry], language: str, base: SchemeTree | None
) -> Iterator[dict[str, Any]]:
    """A label from `base` keeps its key, and the translations of whatever was not rewritten."""
    parent, names = "", set()
    for number, entry in enumerate(entries, 1):
        if not entry.name:
            raise Refusal(gettext_noop("Label %(number)s needs a name."), number=number)
        if entry.is_subtype and not parent:
            raise Refusal(
                gettext_noop("“%(name)s” is a subtype, so a main label must come before it."),
                name=entry.name,
            )
        above = f"{parent}." * entry.is_subtype
        if (named := above + entry.name.casefold()) in names:
            raise Refusal(gettext_noop("Two labels are called “%(name)s”."), name=entry.name)
        names.add(named)
        original = base.by_key.get(entry.code) if base else None
        word = original.key.rpartition(".")[2] if original else slug(entry.code) or slug(entry.name)
        label = (
            replace(original, shortcut="")
            if original
            else Label("", {}, aliases=[entry.code] * bool(entry.code))
        )
        document = asdict(label) | {
            "key": above + (word or f"label_{number}"),
            "scale": _scale(entry),
        }
        before = _entry(label, language)
        for field in ("name", "definition", "examples"):
            if (text := getattr(entry, field)) != getattr(before, field):
                document[field] = {
                    language: list(filter(str.strip, text.splitlines()))
                    if field == "examples"
                    else text
                }
        parent = parent if entry.is_subtype else str(document["key"])
        yield document


def slug(name: str) -> str:
    return re.sub(r"\W+", "_", name.casefold())[:50].strip("_")


def _scale(entry: Entry) -> dict[str, str] | None:
    if not entry.scale:
        return None
    if not (written := _RANGE.fullmatch(entry.scale)):
        raise Refusal(
            gettext_noop("Write the scale of “%(name)s” like 0-4 or 0-100."), name=entry.name
        )
    parts = zip(
        ("low", "high", "step", "tolerance"), (*written.groups(), entry.tolerance), strict=True
    )
    return {name: value for name, value in parts if value}
