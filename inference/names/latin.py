"""Names in English and Spanish: a recogniser, helped by lists of first names and by cue words."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from inference.encoders.hub import exported_once
from inference.encoders.runtime import GRAPH_FILE, TOKENIZER_FILE, Runner
from inference.encoders.windows import Window
from inference.names.readable import is_clinical, is_readable, listed

Span = tuple[int, int]

DEFAULT_RECOGNISER = "dslim/distilbert-NER"
EXPORT_VERSION = 1
PIECE_LENGTH = 300  # Characters, so never more tokens than the recogniser takes.
FAINT, POSSIBLE, LIKELY, SURE, CERTAIN = 0.02, 0.2, 0.3, 0.8, 0.95
LOCALES = {
    "en": ("en_US", "en_GB", "en_IN", "es_ES", "pt_BR", "de_DE", "it_IT"),
    "es": ("es_ES", "es_MX", "es_CO", "es_AR"),
}
_WORD = re.compile(r"[^\W\d_\u2e80-\U0003ffff]+")
_CAPITALISED = r"[A-ZÀ-ÖØ-ÞĀ-Ž][^\W\d_]*(?:['’-][A-ZÀ-Þ][^\W\d_]+)?"
_PARTICLE = r"(?:(?:de|del|la|los|van|von|der|ten|da|dos|di|bin|el) ){0,2}"
_FURTHER = re.compile(
    rf"(?:(?:(?<= [A-Z])\.)?[ -]{_PARTICLE}(?!I(?:m|ve|ll|d)?\b){_CAPITALISED}){{1,4}}"
)
_ANNOUNCED = re.compile(
    rf"""(?:\b(?:Mrs?|Ms|Dra?|Sra?|Srta|Prof)\.?|\bm(?:rs?|s)\.|\bname\?|(?i:\b(?:nombre|apellidos?|name|surname|m[eé]dic[oa]):
        |\b(?:name[ ]is|named|me[ ]llamo|se[ ]llama(?:ba)?|nombre[ ]es|doña|doctora?)))
        [ ]{{1,3}}(?!I\b)(?P<name>{_CAPITALISED})""",
    re.VERBOSE,
)
# What stands before or after a word that is no person's name.
_THING_BEFORE = re.compile(
    r"""\b(?:an?|my|his|their|our|your|diagnosed[ ](?:with|as)|suffers?[ ]from|prescribed(?:[ ]me)?
        |takes?|taking|mgs?(?:[ ]of)?|dose[ ]of)[ ]["“‘]?\Z""",
    re.VERBOSE | re.IGNORECASE,
)
_THING_AFTER = re.compile(
    r"""(?:['’]s)?[ ](?:disease|syndrome|disorder|palsy|act(?:ed)?|test|scale|\d+[ ]?mgs?|xr|xl)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_PLACE_BEFORE = re.compile(r"\b(?:San|Santa|St\.?|Saint|Fort|Lake|Mount) \Z")
_PIECE = re.compile(
    rf"(?:[^\n.!?]|(?<=\b[A-Z])\.){{1,{PIECE_LENGTH}}}(?:[.!?]|(?!\S))|\S{{1,{PIECE_LENGTH}}}"
)


def recogniser() -> str:
    return os.environ.get("PATHWAYS_NAME_RECOGNISER") or DEFAULT_RECOGNISER


def recogniser_folder() -> Path:
    digest = sha256(f"{recogniser()} {EXPORT_VERSION}".encode()).hexdigest()[:16]
    return exported_once(f"names-{digest}", "names", recogniser())


@cache
def _runner(folder: Path) -> Runner:
    return Runner(folder / GRAPH_FILE, Tokenizer.from_file(str(folder / TOKENIZER_FILE)), 512)


@cache
def first_names(language: str) -> frozenset[str]:
    providers = [
        import_module(f"faker.providers.person.{code}").Provider for code in LOCALES[language]
    ]
    names = {
        word.lower()
        for provider in providers
        for kind in ("first_names_female", "first_names_male")
        for name in getattr(provider, kind, ())
        for word in name.split()
    }
    return frozenset(word for word in names if len(word) > 2) - listed("spanish")


def borrowed_names(text: str) -> list[Span]:
    """Latin first names in a Chinese text, where the recogniser has no context to read."""
    words = _WORD.finditer(text)
    return [
        word.span()
        for word in words
        if word[0][0].isupper() and word[0].lower() in first_names("en")
    ]


def latin_names(texts: Sequence[str], languages: Sequence[str]) -> list[list[Span]]:
    if not texts:
        return []
    runner = _runner(recogniser_folder())
    found = [[match.span("name") for match in _ANNOUNCED.finditer(text)] for text in texts]
    pieces = [
        (at, piece.start(), recased, runner.tokenizer.encode(recased))
        for at, text in enumerate(texts)
        for piece in _PIECE.finditer(text)
        if (recased := _worth_reading(piece[0], runner.tokenizer, languages[at]))
    ]
    outputs = runner.run_windows([Window(0, encoding.ids, []) for *_, encoding in pieces])
    for (at, offset, piece, encoding), scores in zip(pieces, outputs, strict=True):
        spans = _recognised(piece, encoding.offsets, scores, runner.tokenizer, languages[at])
        found[at] += [(offset + start, offset + end) for start, end in spans]
    return [[_whole(text, span) for span in own] for text, own in zip(texts, found, strict=True)]


def _worth_reading(piece: str, tokenizer: Tokenizer, language: str) -> str:
    """Most sentences cannot hold a name. In the rest, capitalise what may be one typed in haste."""
    letters, has_candidate, follows_name = list(piece), False, False
    for position, word in enumerate(_WORD.finditer(piece)):
        lower = word[0].lower()
        is_everyday = is_readable(lower) or tokenizer.token_to_id(lower) is not None
        is_listed = lower in first_names(language)
        if word[0][0].isupper():
            is_strange = not is_everyday and bool(position or language == "en")
            has_candidate |= is_listed or is_strange
        elif not is_everyday and (
            is_listed
            or (follows_name and language == "en")
            or piece.endswith("name is ", 0, word.start())
        ):
            letters[word.start()], has_candidate = word[0][0].upper()[0], True
        follows_name = is_listed and not is_everyday
    return "".join(letters) if has_candidate else ""


def _recognised(
    piece: str, offsets: Sequence[Span], scores: np.ndarray, tokenizer: Tokenizer, language: str
) -> Iterator[Span]:
    by_character = np.zeros(len(piece))
    for (start, end), score in zip(offsets, scores, strict=True):
        by_character[start:end] = score
    for position, word in enumerate(_WORD.finditer(piece)):
        lower = word[0].lower()
        if not word[0][0].isupper() or len(lower) < 2 or is_readable(lower):
            continue
        score, is_listed = float(by_character[word.start()]), lower in first_names(language)
        further = _FURTHER.match(piece, word.end())
        if _names_a_thing(piece, word, is_listed=is_listed or bool(further and score >= SURE)):
            continue
        if language == "en" and lower in listed("doubtful"):
            is_name: object = score >= CERTAIN
        elif tokenizer.token_to_id(lower) is not None:  # Will and Hope, but never Pain.
            is_name = is_listed and position and score >= SURE
            is_name = is_name or (
                further and score >= CERTAIN and _is_strange(further[0], tokenizer)
            )
        elif language == "es":  # The recogniser learnt from English, and finds any opening strange.
            is_name = is_listed or (position and score >= LIKELY)
        else:
            enough = CERTAIN if _is_inflected(lower, tokenizer) else POSSIBLE
            is_name = is_listed or (score >= enough and not word[0].isupper())
        # Two strange words in a row are a full name, though the recogniser may know neither.
        is_full = further and (
            is_listed or all(_is_strange(part, tokenizer) for part in (lower, further[0]))
        )
        if is_name or (is_full and score >= FAINT and (language == "en" or is_listed)):
            yield word.span()


def _names_a_thing(piece: str, word: re.Match[str], *, is_listed: bool) -> bool:
    before = piece[max(word.start() - 20, 0) : word.start()]
    if _THING_AFTER.match(piece, word.end()) or _PLACE_BEFORE.search(before):
        return True
    return not is_listed and bool(is_clinical(word[0].lower()) or _THING_BEFORE.search(before))


def _is_strange(words: str, tokenizer: Tokenizer) -> bool:
    return any(
        tokenizer.token_to_id(word) is None and not is_readable(word)
        for word in _WORD.findall(words.lower())
    )


def _is_inflected(word: str, tokenizer: Tokenizer) -> bool:
    """Such as "Forks" or "Freaky": an everyday word with an ending."""
    stems = (word.removesuffix(ending) for ending in ("s", "es", "ed", "ing", "y", "ly", "ness"))
    return any(len(stem) > 3 and tokenizer.token_to_id(stem) is not None for stem in stems)


def _whole(text: str, span: Span) -> Span:
    """Take in the initials and surnames that follow."""
    further = _FURTHER.match(text, span[1])
    return span[0], further.end() if further else span[1]
