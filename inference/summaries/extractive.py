"""The default summariser. It quotes whole sentences, so it cannot invent anything."""

import math
from collections import Counter
from collections.abc import Sequence

from inference.summaries.interface import Draft, Passage, Statement
from inference.summaries.words import content_stems

MOST_STATEMENTS = 3


class ExtractiveSummariser:
    def summarise(self, passages: Sequence[Passage]) -> list[Draft]:
        return [
            Draft([Statement(passage.sentences[at], (at,)) for at in _key_sentences(passage)])
            for passage in passages
        ]


def _key_sentences(passage: Passage) -> list[int]:
    """Take in turn the sentence that adds most of what the passage keeps returning to."""
    stems = {
        at: set(content_stems(text, passage.language))
        for at, text in enumerate(passage.sentences)
        if text.strip()
    }
    unsaid = Counter(stem for sentence in stems.values() for stem in sentence)

    def gain(at: int) -> float:
        return sum(unsaid[stem] for stem in stems[at]) / math.sqrt(len(stems[at]) + 1)

    chosen: list[int] = []
    while stems and len(chosen) < MOST_STATEMENTS:
        best = max(stems, key=gain)
        if chosen and not gain(best):
            break
        chosen.append(best)
        for stem in stems.pop(best):
            unsaid[stem] = 0
    return sorted(chosen)
