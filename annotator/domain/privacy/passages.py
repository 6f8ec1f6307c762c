"""Telling a text again by its words, whatever its spacing, case and punctuation."""

import re
import unicodedata

from annotator.domain.privacy.masking import MASK

# About nine English words or fourteen Chinese characters. Many people write the same shorter things.
FEWEST_BYTES = 40
_BREAK = re.compile(r"[.!?。！？…\n]+")
_NO_WORD = re.compile(rf"[^\w{MASK}]+")


def bare(text: str) -> bytes:
    return _NO_WORD.sub("", unicodedata.normalize("NFKC", text).casefold()).encode(errors="ignore")


def sentences_in(text: str) -> list[bytes]:
    """Its breaks never depend on a library's version, since digests of them are kept for good."""
    return [words for piece in _BREAK.split(text) if (words := bare(piece))]


def is_distinctive(words: bytes) -> bool:
    return len(words.replace(MASK.encode(), b"")) >= FEWEST_BYTES
