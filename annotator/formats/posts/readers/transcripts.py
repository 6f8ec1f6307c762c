"""Transcripts: "Therapist: …" in text or Word, and WebVTT from Zoom and Teams."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from annotator.domain.posts.speakers import role_named
from annotator.formats.posts.records import Found, Producer, Rows, without_entities

TRANSCRIPT = Producer("Transcript")
WEBVTT = Producer("WebVTT")
TITLE_WITHIN = 15
LONGEST_JOINED_TURN = 2000

_CLOCK = r"[\[(（]?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?[\])）]?"
_NAME = r"[^\W\d_][\w.'’() -]{0,39}?"
_SAID = re.compile(
    rf"\s*(?:{_CLOCK}\s*|\d+[.)]?\s+)?({_NAME})"
    rf"(?:\s*{_CLOCK})?\s*(?::(?!\d|//)|：|(?<=\d\d)(?<=:\d\d)$)\s*(.*)",
    re.DOTALL,
)
_VOICE = re.compile(r"<v(?:\.\S+)? ([^>]{1,100})>")
_ZOOM_NAME = re.compile(r"([^:：\n]{1,60})(?:: |：)(.*)", re.DOTALL)
_CUE_TAG = re.compile(r"</?(?:[vciub]|lang|ruby|rt)(?:[. ][^<>]*)?>|<[\d:.]+>")
# Posts begin like this too.
_NO_SPEAKERS = {"edit", "update", "note", "ps", "tw", "cw", "date", "title", "日期", "fecha"}


def _said(line: str) -> tuple[str, str]:
    """Return who seems to speak, if anyone, and the rest of the line."""
    match = _SAID.fullmatch(line)
    if not match or len(match[1].split()) > 4 or match[1].casefold() in _NO_SPEAKERS:
        return "", line
    return match[1].strip(), match[2]


def _speakers(lines: Sequence[str]) -> set[str]:
    names = Counter(_said(line)[0] for line in lines if line.strip())
    has_only_turns = not names.pop("", 0)
    return {
        name for name, turns in names.items() if has_only_turns or turns > 1 or role_named(name)
    }


def is_transcript(opening: Sequence[str]) -> bool:
    lines = list(filter(str.strip, opening))
    speakers = _speakers(lines)
    turns = [name if name in speakers else "" for name, _ in map(_said, lines)]
    if not any(turns[:TITLE_WITHIN]):
        return False
    roles = {name for name in speakers if role_named(name)}
    count = sum(map(bool, turns))
    take_turns = len(speakers) > 1 and count > len(speakers)
    if len(roles) > 1:  # Long turns may be wrapped over many lines.
        return count * (10 if take_turns else 3) >= len(lines)
    return count * 4 >= len(lines) if take_turns else bool(roles) and count == len(lines)


def turns(lines: Sequence[str], found: Found) -> Rows:
    """A line that names no speaker continues the turn. Those before the first are headings."""
    speakers, start, speaker = _speakers(lines), 0, ""
    said: list[str] = []
    for number, line in enumerate(lines, 1):
        name, text = _said(line)
        if name in speakers:
            if speaker:
                yield start, {"speaker": speaker, "text": "\n".join(said).strip()}
            start, speaker, said = number, name, [text]
        elif speaker:
            said.append(line)
        else:
            found.headings += bool(line.strip())
    if speaker:
        yield start, {"speaker": speaker, "text": "\n".join(said).strip()}


def _cues(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for _, block in groupby(enumerate(lines, 1), key=lambda line: not line[1].strip()):
        numbers, texts = zip(*block, strict=True)
        timing = next((at for at, text in enumerate(texts[:2]) if "-->" in text), None)
        if timing is not None and not texts[0].startswith("NOTE"):
            yield numbers[0], " ".join(text.strip() for text in texts[timing + 1 :])


def cue_turns(lines: Iterable[str]) -> Rows:
    """Captions are cut wherever the screen is full, so one speaker's cues in a row are a turn."""
    cues = list(_cues(lines))
    named = sum(bool(_ZOOM_NAME.match(text)) for _, text in cues)
    is_zoom = named * 2 > len(cues) and not any(_VOICE.search(text) for _, text in cues)
    start, speaker, said = 0, "", ""
    for number, text in cues:
        name = voice[1] if (voice := _VOICE.search(text)) else ""
        if is_zoom and (match := _ZOOM_NAME.match(text)):
            name, text = match.groups()
        text = without_entities(_CUE_TAG.sub("", text)).strip()
        if name and name == speaker and len(said) < LONGEST_JOINED_TURN:
            said += f" {text}"
            continue
        if start:
            yield start, {"speaker": without_entities(speaker) or "Speaker", "text": said}
        start, speaker, said = number, name, text
    if start:
        yield start, {"speaker": without_entities(speaker) or "Speaker", "text": said}
