"""Texts to token windows. A long text becomes several overlapping windows; none is cut off."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from tokenizers import Tokenizer

CONTEXT_TOKENS = 24  # From each neighbour.


class Text(NamedTuple):
    """What is to be labelled, and for a sentence its neighbours in the post."""

    text: str
    before: str = ""
    after: str = ""


class Window(NamedTuple):
    owner: int  # The position of its text.
    ids: list[int]
    focus: list[int]  # 1 on the text's own tokens, 0 on its neighbours'.


def cut_windows(tokenizer: Tokenizer, texts: Sequence[Text], size: int) -> list[Window]:
    """Return at least one window for each text, in order, each of at most `size` tokens."""
    opening, closing = special_tokens(tokenizer)
    context = min(CONTEXT_TOKENS, size // 8)
    windows = []
    for owner, text in enumerate(texts):
        own, before, after = (
            tokenizer.encode(part, add_special_tokens=False).ids if part else [] for part in text
        )
        left = before[-context:] + closing if before else []
        right = after[:context] + closing if after else []
        room = size - len(opening + left + closing + right)
        for piece in _overlapping(own, room):
            # With neither tokens nor special tokens, a network would have nothing to read.
            piece = piece + closing or [0]
            focus = [1] * len(opening) + [0] * len(left) + [1] * len(piece) + [0] * len(right)
            windows.append(Window(owner, opening + left + piece + right, focus))
    return windows


def special_tokens(tokenizer: Tokenizer) -> tuple[list[int], list[int]]:
    probe = tokenizer.encode("a")
    own = [position for position, part in enumerate(probe.sequence_ids) if part is not None]
    return probe.ids[: own[0]], probe.ids[own[-1] + 1 :]


def _overlapping(ids: list[int], room: int) -> list[list[int]]:
    if len(ids) <= room:
        return [ids]
    overlap = room // 8
    count = ceil((len(ids) - overlap) / (room - overlap))
    step = ceil((len(ids) - overlap) / count)
    return [ids[start : start + step + overlap] for start in range(0, count * step, step)]
