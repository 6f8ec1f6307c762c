"""Cut social-media text into sentences.

Splitters made for edited prose wait for a capital letter, and hand a trailing emoji to the next
sentence. People in distress write in lower case, end on emoji, and often never use a full stop.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from inference.scripts import HAN

# Sizes are UTF-8 bytes: a Chinese character is three, and says about as much as three letters.
CLAUSE_SIZE = 12  # An ellipsis, emoji or space ends a sentence only between parts this big.
LONG_CHINESE_SIZE = 135
LONG_SIZE = 260

_EMOJI = "\u2600-\u27bf\u2b05-\u2b55\U0001f000-\U0001faff"
_EMOJI_PARTS = "\u200d\ufe0e\ufe0f\u20e3\U000e0020-\U000e007f"
_STOPS = "。｡！？!?‼⁉"
_CLOSERS = "”’」』）)】》»"
_FACE = (  # Emoji, Weibo's "[泪]", and ":(".
    rf"[{_EMOJI}][{_EMOJI}{_EMOJI_PARTS}]*+|\[[{HAN}]{{1,4}}\]|[:;]['-]?[()]++(?!\w)"
)
_FACES = rf"(?:[ \u3000]?(?:{_FACE}))*+"

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_ENDING = re.compile(
    rf"""(?=[{_STOPS}{_EMOJI}.．…⋯\[:;/“「（(《"])(?:
        ://[!-~]*[A-Za-z0-9/]
      | (?P<aside>
            (?:“[^“”]{{1,80}}+”|「[^「」]{{1,80}}+」|（[^（）]{{1,80}}+）|《[^《》]{{1,80}}+》
              |\([^()]{{1,80}}+\)|(?<![^\s:：])"[^"]{{1,80}}+")
        )
      | (?P<stop>[{_STOPS}.．…⋯][{_STOPS}{_EMOJI_PARTS}.．…⋯~～]*+)
        (?P<closer>(?:[{_CLOSERS}]|["'*](?![A-Za-z]))*+){_FACES}
      | (?P<face>{_FACE}){_FACES}
    )""",
    re.VERBOSE,
)
_NEXT = re.compile(r"\s*+(.?)")
_WORDS_AHEAD = re.compile(rf"\s*+([^{_STOPS}{_EMOJI}.…\[]{{0,{CLAUSE_SIZE}}})")
_ABBREVIATION = re.compile(
    r"""(?<![\w'’])(?:
        (?i:mrs?|ms|dra?|prof|sra?|srta|sres|uds?|lic|dña|st|vs|approx|aprox|dept|ej|pág|núm|avda
           |e\.g|i\.e|p|ee|u\.s|u\.k)
      | [A-HJ-Z]
    )\Z""",
    re.VERBOSE,
)
# These often end a sentence too, so the next letter's case decides.
_MAYBE_ABBREVIATION = re.compile(r"(?i)(?<![^\W\d])(?:etc|[ap]\. ?m|a|uu|ph\.d|jr|hrs?|mins?)\Z")
_BEFORE_A_NUMBER = re.compile(r"(?i)\b(?:no|tel|jan|feb|apr|aug|sept?|oct|nov|dec)\. ?\d")
_HAN = re.compile(f"[{HAN}]")
_HAN_SPACE = re.compile(rf"(?<=[{HAN}~～])[ \t\u3000]++(?=[{HAN}])")
_PAUSES = (  # Where to cut a long run, best first.
    re.compile(r"[;；](?![()])"),
    re.compile(r"[，,](?:(?<!\d.)|(?!\d))[，,]*+|\s(?=[¿¡])|\s[-–—]\s"),
    re.compile(r"\s(?=(?:and|but|so|because|then|y|pero|porque|aunque|entonces)\s)"),
    re.compile(r"[\s、~～]++"),
)
_WORDY = re.compile(r"[^\W_]|█")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Return each sentence's [start, end) in code points, in order, without outer white space.

    Every other character is in exactly one sentence. A run with no pause at all stays whole.
    """
    spans: list[tuple[int, int]] = []
    has_words = False
    for piece_start, piece in _pieces(text):
        if not (sentence := piece.strip()):
            continue
        end = piece_start + len(piece.rstrip())
        is_wordy = _WORDY.search(sentence) is not None
        # Bare punctuation or emoji is nothing to label, so it joins its neighbour.
        start = spans.pop()[0] if spans and not (is_wordy and has_words) else end - len(sentence)
        spans.append((start, end))
        has_words |= is_wordy
    return spans


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    for line in _LINE.finditer(text):
        position = line.start()
        for sentence in _cut(line[0], list(_endings(line[0]))):
            for run in _cut(sentence, list(_spaces_used_as_stops(sentence))):
                for piece in _shortened(run):
                    yield position, piece
                    position += len(piece)


def _cut(text: str, cuts: list[int]) -> list[str]:
    if not cuts:
        return [text]
    safe = [cut for cut in cuts if cut < len(text) and not _inside_grapheme(text, cut)]
    return [text[start:end] for start, end in pairwise([0, *safe, len(text)])]


def _inside_grapheme(text: str, cut: int) -> bool:
    following = _next_character(text, cut)
    return bool(following) and (
        unicodedata.category(following) in ("Mn", "Mc", "Me", "Sk")
        or following in "\u200c\u200d"
        or text[cut - 1] == "\u200d"
    )


def _next_character(text: str, position: int) -> str:
    match = _NEXT.match(text, position)
    return match[1] if match else ""


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _endings(line: str) -> Iterator[int]:
    start = 0
    for match in _ENDING.finditer(line):
        if match.lastgroup and _ends_sentence(line, start, match):
            start = match.end()
            yield start


def _ends_sentence(line: str, start: int, match: re.Match[str]) -> bool:
    following = _next_character(line, match.end())
    if not following or following in ",，、;；":
        return False
    if aside := match["aside"]:
        return aside[-2] in _STOPS + "." and not following.islower() and following not in "的这"
    stop = match["stop"] or ""
    if match["closer"] and following.islower():  # "Go away!" she said.
        return False
    if stop in (".", "．"):
        return _is_full_stop(line, start, match, following)
    if stop.strip(".．…⋯~～"):
        return True
    # An ellipsis or emoji can also be a hesitation or a word: "I ❤️ you", "我……不知道".
    before = line[max(start, match.start() - 2 * CLAUSE_SIZE) : match.start()].strip()
    if following in "¿¡" or (following.isupper() and following != "I" and len(before) > 3):
        return True
    ahead = _WORDS_AHEAD.match(line, match.end())
    return _size(before) >= CLAUSE_SIZE and ahead is not None and _size(ahead[1]) >= CLAUSE_SIZE


def _is_full_stop(line: str, start: int, match: re.Match[str], following: str) -> bool:
    dot, end = match.span()
    before = line[max(start, dot - 12) : dot]
    if before.strip().isdecimal() and dot - start < 5:  # The "2." of a list.
        return False
    if _ABBREVIATION.search(before) or (
        following.isdigit() and _BEFORE_A_NUMBER.search(line, max(0, dot - 4), end + 2)
    ):
        return False
    if end == dot + 1 and not line[end].isspace():  # "fine.Then", but not "2.5" or "notes.txt".
        return (
            following in "¿¡"
            or _HAN.search(before[-1:] + following) is not None
            or (before[-2:].islower() and following.isupper())
        )
    return following.isupper() or not _MAYBE_ABBREVIATION.search(before)


def _spaces_used_as_stops(sentence: str) -> Iterator[int]:
    """Chinese needs no spaces, so a writer who uses them and no commas means them as stops."""
    if sentence.isascii() or "，" in sentence:
        return
    start = 0
    for space in _HAN_SPACE.finditer(sentence):
        if min(space.start() - start, len(sentence) - space.end()) * 3 >= CLAUSE_SIZE:
            start = space.end()
            yield start


def _shortened(run: str, rank: int = 0) -> Iterator[str]:
    """Cut a run that is too long to label as one thought, at the best pauses that it has."""
    size = _size(run)
    longest = LONG_CHINESE_SIZE if size > 2 * len(run) else LONG_SIZE
    if size <= longest or rank == len(_PAUSES):
        yield run
        return
    # In characters from here on. Aim at parts of about half the limit, and leave no stub.
    shortest = longest * len(run) // size // 2
    cuts = [0]
    for pause in _PAUSES[rank].finditer(run):
        if pause.end() - cuts[-1] >= shortest and len(run) - pause.end() >= shortest // 2:
            cuts.append(pause.end())
    for part in _cut(run, cuts[1:]):
        yield from _shortened(part, rank + 1)


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]
