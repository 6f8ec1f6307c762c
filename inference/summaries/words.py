"""Words with their offsets, cut alike for choosing sentences and for checking statements."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from inference.scripts import HAN

# Chinese has no spaces, so each of its characters stands as a word.
_WORD = re.compile(rf"[{HAN}]|\d+(?:[.,]\d+)*|[^\W\d_{HAN}]+(?:['’][^\W\d_{HAN}]+)?")
_STEM_LETTERS = 5

_FUNCTION_WORDS = {
    "en": "a an the and or but so if as of to in on at by for with from into about that this "
    "these those it its it's is am are was were be been being do does did have has had will "
    "would i i'm i've i'd i'll me my myself we us our you your he him his she her they them their "
    "there what which who when then than very just really also too up out",
    "es": "el la los las un una unos unas y e o u pero si como de del a al en por para con que "
    "este esta esto ese esa eso es son era fue ser soy estoy estaba estar he ha han hay yo me mi "
    "mis tu te se su sus le les lo nos ella muy ya tambien cuando",
    "zh": " ".join("的了着过是在和与我你他她它们这那就都也还很啊呀吧呢吗把被得地个对"),
}
FUNCTION_WORDS = {language: frozenset(text.split()) for language, text in _FUNCTION_WORDS.items()}


class Word(NamedTuple):
    start: int
    end: int
    text: str  # Folded.


@lru_cache(maxsize=8192)
def _fold_character(character: str) -> str:
    return "'" if character == "’" else unicodedata.normalize("NFKD", character.lower())[0]


def fold(text: str) -> str:
    """Drop case and accents, which social text uses unevenly, and keep every offset."""
    return text.lower() if text.isascii() else "".join(map(_fold_character, text))


def words(text: str) -> list[Word]:
    return [Word(*match.span(), match[0]) for match in _WORD.finditer(fold(text))]


def stem(word: str) -> str:
    """A crude stem is enough here: it only has to bring "failed" and "fails" together."""
    return word[:_STEM_LETTERS].removesuffix("s").removesuffix("e") if len(word) > 3 else word


def content_stems(text: str, language: str) -> list[str]:
    skipped = FUNCTION_WORDS.get(language, frozenset())
    return [stem(word) for word in _WORD.findall(fold(text)) if word not in skipped]
