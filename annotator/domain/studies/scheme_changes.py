"""What differs between two versions of a scheme, and which older work that touches."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from annotator.domain.choices import lineage
from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.studies.schemes import Label, SchemeTree

# For a label that is retired, the labels that take over its meaning.
Successors = Mapping[str, Sequence[str]]

TRANSLATED_FIELDS = ("name", "definition", "examples", "not_to_confuse")
_TOKEN = re.compile(r"[A-Za-z0-9À-ÿ'’]+ ?|.", re.DOTALL)


class Edit(NamedTuple):
    field: str
    language: str  # Empty for a field that is not translated.
    before: str
    after: str


class Change(NamedTuple):
    key: str
    kind: str  # "added", "edited", "retired", "split" or "merged".
    successors: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()

    @property
    def affected_key(self) -> str | None:
        """Older work with this label may now be wrong. "" means all work, and None means none."""
        if self.kind == "edited":
            return None
        return self.key.rpartition(".")[0] if self.kind == "added" else self.key


def scheme_changes(old: SchemeTree, new: SchemeTree, successors: Successors) -> list[Change]:
    """List the labels that were added or edited, in the new order, and then those that went."""
    changes = []
    for label in new.labels:
        if label.key not in old.by_key:
            changes.append(Change(label.key, "added"))
        elif edits := tuple(_edits(old, new, label.key)):
            changes.append(Change(label.key, "edited", edits=edits))

    heirs = {key: tuple(successors.get(key, ())) for key in old.keys if key not in new.by_key}
    inherited = {heir for keys in heirs.values() for heir in keys}
    if missing := inherited - new.by_key.keys():
        raise Refusal(
            gettext_noop("“%(key)s” takes over from a retired label, so it must stay."),
            key=min(missing),
        )
    for key, keys in heirs.items():
        kind = "split" if len(keys) > 1 else "merged" if keys else "retired"
        changes.append(Change(key, kind, successors=keys))
    return changes


def _edits(old: SchemeTree, new: SchemeTree, key: str) -> Iterator[Edit]:
    before, after = _wording(old, old.by_key[key]), _wording(new, new.by_key[key])
    for place in before | after:
        if before.get(place, "") != after.get(place, ""):
            yield Edit(*place, before.get(place, ""), after.get(place, ""))


def _wording(tree: SchemeTree, label: Label) -> dict[tuple[str, str], str]:
    return {
        (field, language): text if isinstance(text, str) else "\n".join(text)
        for field in TRANSLATED_FIELDS
        for language, text in getattr(label, field).items()
    } | {
        ("shortcut", ""): tree.shortcuts.get(label.key, ""),
        ("aliases", ""): ", ".join(label.aliases),
    }


def word_difference(before: str, after: str) -> list[tuple[str, str]]:
    """Return runs of ("same" | "removed" | "added", text), by word, or by character in Chinese."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    runs = []
    steps = SequenceMatcher(None, old, new).get_opcodes()
    for tag, old_start, old_end, new_start, new_end in steps:
        was, now = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        runs += [("same", was)] if tag == "equal" else [("removed", was), ("added", now)]
    return [(kind, text) for kind, text in runs if text]


def merged_keys(
    first: SchemeTree, later: Sequence[tuple[SchemeTree, Successors]]
) -> tuple[dict[str, str], list[str]]:
    """Return what each retired key of `first` has become, and the keys unknown to older work.

    A merged label becomes its successor. Of a split or retired one, only its parent is sure.
    """
    becomes = {key: key for key in first.keys}
    unsure: set[str] = set()
    for tree, successors in later:
        for key, now in becomes.items():
            if now and now not in tree.by_key:
                heirs = successors.get(now, ())
                kept = [above for above in lineage(now) if above in tree.by_key]
                becomes[key] = heirs[0] if len(heirs) == 1 else (kept or [""])[-1]
                unsure |= set(heirs) if len(heirs) > 1 else set()
    known = set(becomes.values()) - unsure
    unknown = [key for key in (later[-1][0] if later else first).keys if key not in known]
    return {key: now for key, now in becomes.items() if key != now}, unknown


def current_keys(key: str, renamed: Mapping[str, str]) -> list[str]:
    return list(filter(None, [renamed.get(key, key)]))
