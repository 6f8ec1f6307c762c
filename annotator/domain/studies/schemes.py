"""A scheme: a tree of labels with their guide, and the rules for a valid answer."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import yaml

from annotator.domain.choices import Choice, most_specific
from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.studies.scales import Scale, check_ratings, parse_scale
from annotator.domain.studies.shortcuts import assign_shortcuts

BUILTIN_FOLDER = Path(__file__).parent / "builtin_schemes"
DEFAULT_SCHEME = "abcd"
FROM_LABELS = "from-labels"
LEVELS = ("sentence", "post", "timeline")
RISK_SCHEME = "suicide-risk"
MAX_LABELS = 500
MAX_FILE_BYTES = 2_000_000
TOO_FEW_OR_MANY = gettext_noop("A scheme needs a list called “labels”, with 1 to %(most)s labels.")
UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")  # PostgreSQL takes neither.
KEY_PATTERN = re.compile(r"[\w-]{1,60}(\.[\w-]{1,60}){0,2}")


def in_language(texts: Mapping[str, Any], language: str | None) -> Any:
    """Pick a translation, falling back to English and then to whatever was written."""
    return (
        texts.get((language or "")[:2]) or texts.get("en") or next(filter(None, texts.values()), "")
    )


@dataclass(frozen=True)
class Label:
    key: str
    name: dict[str, str]
    definition: dict[str, str] = field(default_factory=dict)
    examples: dict[str, list[str]] = field(default_factory=dict)
    not_to_confuse: dict[str, str] = field(default_factory=dict)
    aliases: list[str] = field(default_factory=list)
    shortcut: str = ""  # One character, typed after the parent's. Chosen for us when empty.
    scale: Scale | None = None  # Then its subtypes are the scale's points: "severity.3".

    @property
    def parent(self) -> str:
        return self.key.rpartition(".")[0]


@dataclass(frozen=True)
class SchemeTree:
    name: str
    title: dict[str, str]
    level: str
    multiple: bool
    labels: tuple[Label, ...]  # Each parent before its children.

    @cached_property
    def by_key(self) -> dict[str, Label]:
        return {label.key: label for label in self.labels}

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(self.by_key)

    @cached_property
    def shortcuts(self) -> dict[str, str]:
        """The characters to type for each key, from the root: "b9"."""
        return assign_shortcuts({label.key: label.shortcut for label in self.labels})

    @cached_property
    def scales(self) -> dict[str, Scale]:
        return {label.key: label.scale for label in self.labels if label.scale}

    @cached_property
    def points(self) -> dict[str, int]:
        """The value of each key that is a point of a scale."""
        return {
            f"{key}.{value}": value for key, scale in self.scales.items() for value in scale.values
        }

    @property
    def is_timeline(self) -> bool:
        return self.level == "timeline"

    def children(self, parent: str = "") -> list[Label]:
        """Return the labels directly under `parent`, or the roots."""
        return [label for label in self.labels if label.parent == parent]

    def name_of(self, key: str, language: str | None) -> str:
        return in_language(self.by_key[key].name, language) if key in self.by_key else key

    def key_for(self, spelling: str) -> str | None:
        """Find the label that a file means. A name that two labels share means neither."""
        return self._spellings.get(_folded(spelling))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        pairs = {
            (_folded(spelling), label.key)
            for label in self.labels
            for spelling in (*label.name.values(), *label.aliases)
        }
        uses = Counter(spelling for spelling, _ in pairs)
        names = {spelling: key for spelling, key in pairs if uses[spelling] == 1}
        return names | {_folded(key): key for key in self.keys}

    def as_document(self) -> dict[str, Any]:
        """Return what `parse_scheme` reads."""
        return asdict(self) | {"labels": [asdict(label) for label in self.labels]}


class UnknownLabels(Refusal):
    def __init__(self, keys: Iterable[str]) -> None:
        self.keys = sorted(keys)
        super().__init__(
            gettext_noop("These labels are not in the current guide: %(keys)s. Replace them."),
            keys=", ".join(self.keys),
        )


def check_choices(choices: Set[Choice], tree: SchemeTree, *, unit_count: int) -> None:
    if unknown := {key for _, key in choices} - tree.by_key.keys():
        raise UnknownLabels(unknown)
    if any(not 0 <= unit < unit_count for unit, _ in choices):
        raise Refusal(gettext_noop("A label points at a sentence that this post does not have."))
    check_ratings(choices, tree.scales)
    if not tree.multiple:
        per_unit = Counter(unit for unit, _ in most_specific(choices))
        if any(per_unit[unit] != 1 for unit in range(unit_count)):
            raise Refusal(gettext_noop("This scheme takes exactly one label. Choose one."))


def builtin_names() -> list[str]:
    return sorted(path.stem for path in BUILTIN_FOLDER.glob("*.yaml"))


@cache
def builtin_scheme(name: str) -> SchemeTree:
    return read_scheme((BUILTIN_FOLDER / f"{name}.yaml").read_bytes())


def find_scheme(name_or_path: str) -> SchemeTree:
    """Return the built-in scheme of that name, or read the file."""
    if name_or_path.lower() in builtin_names():
        return builtin_scheme(name_or_path.lower())
    if not Path(name_or_path).is_file():
        raise Refusal(
            gettext_noop("“%(name)s” is neither a scheme file nor one of: %(known)s."),
            name=name_or_path,
            known=", ".join([*builtin_names(), FROM_LABELS]),
        )
    with Path(name_or_path).open("rb") as file:
        return read_scheme(file.read(MAX_FILE_BYTES + 1))


def scheme_from_labels(names: Iterable[str], *, multiple: bool) -> SchemeTree:
    """Make a flat post-level scheme of the labels that a file uses."""
    labels: dict[str, dict[str, Any]] = {}
    for name in {_folded(name): name.strip() for name in sorted(names, reverse=True)}.values():
        key = re.sub(r"[^\w-]", "_", name)[:50]
        while _folded(key) in labels:
            key += "_"
        labels[_folded(key)] = {"key": key, "name": name}
    listed = [labels[key] for key in sorted(labels)]
    return parse_scheme(
        {"name": FROM_LABELS, "level": "post", "multiple": multiple, "labels": listed}
    )


def read_scheme(content: bytes) -> SchemeTree:
    """Read a scheme file in YAML or JSON."""
    if len(content) > MAX_FILE_BYTES:
        raise Refusal(gettext_noop("A scheme file can be at most 2 MB."))
    try:
        # The base loader keeps every value a string, so a label called "no" or "1.0" survives.
        return parse_scheme(yaml.load(content, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise Refusal(
            gettext_noop("The scheme file is not valid YAML or JSON in UTF-8 (line %(line)s)."),
            line=mark.line + 1 if mark else 1,
        ) from None


def parse_scheme(document: Any) -> SchemeTree:
    entries = document.get("labels") if isinstance(document, dict) else None
    if not isinstance(entries, list) or not 0 < len(entries) <= MAX_LABELS:
        raise Refusal(TOO_FEW_OR_MANY, most=MAX_LABELS)
    name = _text(document.get("name", ""), "name")
    if not re.fullmatch(r"[\w -]{1,60}", name):
        raise Refusal(gettext_noop("A scheme needs a short name made of letters and digits."))
    level = _text(document.get("level", "post"), "level").lower()
    if level not in LEVELS:
        raise Refusal(gettext_noop("A scheme’s level must be “sentence”, “post” or “timeline”."))
    multiple = document.get("multiple", True)
    if not isinstance(multiple, bool):
        multiple = _text(multiple, "multiple").lower()
        if multiple not in ("true", "yes", "false", "no"):
            raise Refusal(gettext_noop("In a scheme, “multiple” must be true or false."))
    tree = SchemeTree(
        name=name,
        title=_translated(document.get("title") or name, "title", _text),
        level=level,
        multiple=multiple in (True, "true", "yes"),
        labels=tuple(_with_points([*map(_parse_label, entries)])),
    )
    _check_tree(tree)
    return tree


def _parse_label(entry: Any) -> Label:
    entry = entry if isinstance(entry, dict) else {"key": entry}
    key = _text(entry.get("key", ""), "key")
    if not KEY_PATTERN.fullmatch(key):
        raise Refusal(
            gettext_noop(
                "“%(key)s” cannot be a label key. Use letters, digits, - and _, "
                "with a dot between up to three levels."
            ),
            key=key[:80],
        )
    return Label(
        key=key,
        name=_translated(entry.get("name"), "name", _text) or {"en": key},
        definition=_translated(entry.get("definition"), "definition", _text),
        examples=_translated(entry.get("examples"), "examples", _texts),
        not_to_confuse=_translated(entry.get("not_to_confuse"), "not_to_confuse", _text),
        aliases=_texts(entry.get("aliases") or [], "aliases"),
        shortcut=_text(entry.get("shortcut", ""), "shortcut").lower(),
        scale=parse_scale(entry["scale"], key) if entry.get("scale") else None,
    )


def _with_points(labels: list[Label]) -> Iterator[Label]:
    """A scale is followed by all its points. A file lists only those that it describes."""
    scaled = {label.key: label.scale for label in labels if label.scale}
    described = {label.key: label for label in labels if label.parent in scaled}
    for label in labels:
        if label.parent not in scaled:
            yield label
            for value, digit in label.scale.digits.items() if label.scale else ():
                key = f"{label.key}.{value}"
                names = {language: f"{name} {value}" for language, name in label.name.items()}
                point = described.pop(key, Label(key, names, aliases=[str(value)]))
                yield replace(point, shortcut=point.shortcut or digit, scale=None)
    if described:
        raise Refusal(gettext_noop("“%(key)s” is not a point of its scale."), key=min(described))


def _check_tree(tree: SchemeTree) -> None:
    seen = {""}
    for label in tree.labels:
        if _folded(label.key) in seen:
            raise Refusal(gettext_noop("The key “%(key)s” is used twice."), key=label.key)
        if _folded(label.parent) not in seen or (label.parent and label.parent not in tree.by_key):
            raise Refusal(gettext_noop("List the parent of “%(key)s” before it."), key=label.key)
        seen.add(_folded(label.key))
    if tree.is_timeline and (tree.multiple or len(tree.children()) != 2 or len(tree.labels) != 2):
        raise Refusal(
            gettext_noop(
                "A timeline scheme needs “multiple: false” and two labels, the second for the alarm."
            )
        )
    if len(tree.labels) > MAX_LABELS:
        raise Refusal(TOO_FEW_OR_MANY, most=MAX_LABELS)
    _ = tree.shortcuts  # Raises on a clash.


def _translated(value: Any, field_name: str, parse: Any) -> dict[str, Any]:
    by_language = value if isinstance(value, dict) else {"en": value} if value else {}
    return {
        _text(code, field_name)[:2].lower(): parsed
        for code, text in by_language.items()
        if (parsed := parse(text, field_name))
    }


def _text(value: Any, field_name: str) -> str:
    if not isinstance(value, str | int) or len(str(value)) > 5000 or UNSTORABLE.search(str(value)):
        raise Refusal(
            gettext_noop("In a scheme, “%(field)s” must be text of at most 5,000 characters."),
            field=field_name,
        )
    return str(value).strip()


def _texts(value: Any, field_name: str) -> list[str]:
    values = value if isinstance(value, list) else [value]
    if len(values) > 100:
        raise Refusal(
            gettext_noop("In a scheme, “%(field)s” can have at most 100 entries."), field=field_name
        )
    return [_text(text, field_name) for text in values]


def _folded(spelling: str) -> str:
    return " ".join(spelling.casefold().split())
