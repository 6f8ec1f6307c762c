"""What the rules need to know about one sentence: its clauses, cues and content words."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from inference.summaries.faithfulness.lexicon import Lexicon
from inference.summaries.words import FUNCTION_WORDS, fold, stem, words

WRITER = "writer"
_PUNCTUATION = re.compile(r"[,.;:!?。\n](?!\d)")


class Cue(NamedTuple):
    start: int
    end: int
    name: str  # The kind of cue, or the stem of a content word.


class Quantity(NamedTuple):
    start: int
    end: int
    value: float
    unit: str  # Of time; empty for anything else.


class Reading:
    def __init__(self, text: str, lexicon: Lexicon, position: int = 0) -> None:
        self.text = text
        self.position = position
        self.lexicon = lexicon
        self._folded = fold(text)
        self._plain = lexicon.patterns["idiom"].sub(lambda idiom: "_" * len(idiom[0]), self._folded)

        breaks = [match.start() for match in _PUNCTUATION.finditer(self._folded)]
        self._breaks = sorted(breaks + [cue.start for cue in self.cues("clause_break")])
        self.negations = self.cues("negation")
        self.hedges = self._find(lexicon.modality)
        writer = [cue._replace(name=WRITER) for cue in self.cues("writer", "writer_named")]
        self.people = sorted(self._find(lexicon.people) + writer)
        self.quantities = [self._quantity(match) for match in lexicon.number.finditer(self._plain)]
        self.content = self._content()

    def cues(self, *names: str) -> list[Cue]:
        return self._find({name: self.lexicon.patterns[name] for name in names})

    def clause(self, cue: Cue) -> int:
        return bisect_right(self._breaks, cue.start)

    def beside(self, word: Cue, cues: Iterable[Cue]) -> list[Cue]:
        """Those of the cues that are in the word's clause."""
        clause = self.clause(word)
        return [cue for cue in cues if self.clause(cue) == clause]

    def after(self, cue: Cue) -> list[Cue]:
        """The content words from the cue to the end of its clause."""
        return [word for word in self.beside(cue, self.content) if word.start >= cue.end]

    def is_writers_verb(self, word: Cue) -> bool:
        written = self.text[word.start : word.end].lower()
        return bool(self.lexicon.patterns["writer_verb"].fullmatch(written))

    def _find(self, patterns: Mapping[str, re.Pattern[str]]) -> list[Cue]:
        """In text order. Where two overlap the longer wins: 爸妈 is not 爸 and 妈."""
        matches = [
            Cue(*match.span(), name)
            for name, pattern in patterns.items()
            for match in pattern.finditer(self._plain)
        ]
        found: list[Cue] = []
        for cue in sorted(matches, key=lambda cue: (cue.start, -cue.end)):
            if not found or cue.start >= found[-1].end:
                found.append(cue)
        return found

    def _content(self) -> list[Cue]:
        grammar = self.cues("clause_break", "cause_follows", "effect_follows")
        cues = [*self.negations, *self.hedges, *self.people, *grammar]
        taken = {at for cue in cues for at in range(cue.start, cue.end)}
        skipped = FUNCTION_WORDS[self.lexicon.language]
        return [
            Cue(start, end, stem(word))
            for start, end, word in words(self._plain)
            if start not in taken and word not in skipped
        ]

    def _quantity(self, number: re.Match[str]) -> Quantity:
        value = _value(self.lexicon.numeral.findall(number[0]), self.lexicon)
        unit_start = number.end() + self._plain.startswith((" ", "-"), number.end())
        for unit, pattern in self.lexicon.units.items():
            if match := pattern.match(self._plain, unit_start):
                return Quantity(number.start(), match.end(), value, unit)
        return Quantity(*number.span(), value, "")


def _value(numerals: list[str], lexicon: Lexicon) -> float:
    """A scale multiplies the smaller parts before it: 二十五万 is (2 × 10 + 5) × 10,000."""
    parts: list[float] = []
    for numeral in numerals:
        if scale := lexicon.scales.get(numeral):
            smaller = sum(part for part in parts if part < scale)
            parts = [*(part for part in parts if part >= scale), (smaller or 1) * scale]
        elif numeral in lexicon.values:
            parts.append(lexicon.values[numeral])
        else:
            # A mark before three digits groups thousands, in "3,000" and "3.000" alike.
            whole, *fraction = re.split(r"[.,]", re.sub(r"[.,](?=\d{3})", "", numeral))
            parts.append(float(f"{whole}.{''.join(fraction)}"))
    return sum(parts)
