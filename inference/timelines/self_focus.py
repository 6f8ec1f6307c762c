"""How far a message is about its writer. In a support forum, helpers use the same words as those
whom they help, and it is "I" against "you" that tells them apart."""

import re
from collections.abc import Sequence

import numpy as np

from inference.scripts import HAN

_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+")
_SELF = re.compile(
    r"我(?!们)|\b(?:i|im|ive|id|me|my|myself|yo|mi|mis|mí|conmigo|estoy|soy|tengo|quiero|puedo)\b"
)
_OTHER = re.compile(
    r"[你您]|\b(?:you|your|youre|yourself|youve|youll|tú|tu|tus|te|ti|contigo|estás|eres|tienes)\b"
)
_DYING = re.compile(
    r"suicid|kill\w* myself|end(?:ing)? (?:it|my life)|overdos|attempt|\bdie\b|my (?:own )?life"
    r"|matarme|morir|sobredosis|mi vida|自杀|想死|去死|不想活|轻生"
)
_SENTENCE_END = re.compile(r"[.!?。！？]")


def self_focus(messages: Sequence[str]) -> np.ndarray:
    return np.array([_measures(message.lower()) for message in messages])


def _measures(text: str) -> list[float]:
    words = len(_WORD.findall(text)) + 5  # Two words are weak evidence of a share.
    own, other = len(_SELF.findall(text)), len(_OTHER.findall(text))
    dying = [
        part for part in _SENTENCE_END.split(text) if _DYING.search(part) and _SELF.search(part)
    ]
    alone = [part for part in dying if not _OTHER.search(part)]
    return [own / words, other / words, *np.log1p([words, own, len(dying), len(alone)])]
