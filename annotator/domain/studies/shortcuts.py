"""Which keys set which labels. A parent's character comes first, then the child's."""

from collections import defaultdict
from collections.abc import Mapping
from string import ascii_lowercase

from annotator.domain.errors import Refusal, gettext_noop

# Move (j k), no label (x), undo (z), unsure (u), note (n), ask (q), skip (s), model's view (m).
RESERVED = "jkxzunqsm"
ALLOWED = "1234567890" + "".join(letter for letter in ascii_lowercase if letter not in RESERVED)


def assign_shortcuts(wanted: Mapping[str, str]) -> dict[str, str]:
    """Honour the wanted characters and number the rest. Labels beyond the keyboard get none."""
    siblings: dict[str, list[str]] = defaultdict(list)
    for key in wanted:
        siblings[key.rpartition(".")[0]].append(key)

    sequences = {"": ""}
    for parent, keys in siblings.items():
        owners = _checked_owners({key: wanted[key] for key in keys if wanted[key]})
        for key in keys:  # A key that is itself one character, like "b", is typed as written.
            if not wanted[key] and len(key) == 1 and key in ALLOWED:
                owners.setdefault(key, key)
        free = (character for character in ALLOWED if character not in owners)
        characters = {key: character for character, key in owners.items()}
        for key in keys:
            character = characters.get(key) or next(free, "")
            if character and parent in sequences:
                sequences[key] = sequences[parent] + character
    del sequences[""]
    return sequences


def _checked_owners(wanted: Mapping[str, str]) -> dict[str, str]:
    owners: dict[str, str] = {}
    for key, character in wanted.items():
        if len(character) != 1 or character not in ALLOWED:
            raise Refusal(
                gettext_noop(
                    "“%(key)s” cannot have the shortcut “%(shortcut)s”. Choose one digit or "
                    "letter; the workbench reserves %(reserved)s."
                ),
                key=key,
                shortcut=character,
                reserved=" ".join(RESERVED),
            )
        if character in owners:
            raise Refusal(
                gettext_noop("“%(key)s” and “%(other)s” both have the shortcut “%(shortcut)s”."),
                key=key,
                other=owners[character],
                shortcut=character,
            )
        owners[character] = key
    return owners
