"""Which keys set which labels. A parent's character comes first, then the child's."""

from collections import defaultdict
from collections.abc import Mapping
from string import ascii_lowercase

from annotator.domain.errors import Refusal, gettext_noop

# Move (j k), no label (x), undo (z), unsure (u), note (n), ask (q), skip (s), model's view (m).
RESERVED = "jkxzunqsm"
LETTERS = "".join(letter for letter in ascii_lowercase if letter not in RESERVED)
ALLOWED = "1234567890" + LETTERS
CLASH = gettext_noop("“%(key)s” and “%(other)s” both have the shortcut “%(shortcut)s”.")


def assign_shortcuts(wanted: Mapping[str, str]) -> dict[str, str]:
    """Honour the wanted characters and number the rest. Labels beyond the keyboard get none.

    A subtype never has a character that starts another label from where the rater stands, even if
    it wants one: after `B 9`, `A` could then mean either.
    """
    siblings: dict[str, list[str]] = defaultdict(list)
    for key in wanted:
        siblings[key.rpartition(".")[0]].append(key)

    sequences = {"": ""}
    taken_above: dict[str, set[str]] = {"": set()}
    for parent, keys in siblings.items():
        owners = _checked_owners({key: wanted[key] for key in keys if wanted[key]})
        for key in keys:  # A key that is itself one character, like "b", is typed as written.
            if not wanted[key] and len(key) == 1 and key in ALLOWED:
                owners.setdefault(key, key)
        taken = taken_above[parent]
        characters = {key: one for one, key in owners.items() if one not in taken}
        # Main labels leave the digits to their subtypes, and letters that those have if they can.
        pool = LETTERS if not parent and len(siblings) > 1 else ALLOWED
        preferred = sorted(pool, key=lambda one: not parent and one in wanted.values())
        free = (one for one in preferred if one not in owners and one not in taken)
        for key in keys:
            characters[key] = characters.get(key) or next(free, "")
            if characters[key] and parent in sequences:
                sequences[key] = sequences[parent] + characters[key]
        taken_above |= dict.fromkeys(keys, taken | set(characters.values()))
    del sequences[""]
    return sequences


def check_honoured(wanted: Mapping[str, str]) -> None:
    """For a scheme being written. A published one must still open, so its subtype gives way."""
    given = assign_shortcuts(wanted)
    for key, character in wanted.items():
        if character and key in given and given[key][-1] != character:
            other = min(
                (one for one in given if given[one][-1] == character),
                key=lambda one: one.count("."),
            )
            raise Refusal(CLASH, key=key, other=other, shortcut=character)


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
            raise Refusal(CLASH, key=key, other=owners[character], shortcut=character)
        owners[character] = key
    return owners
