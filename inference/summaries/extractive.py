"""The default summariser. It quotes whole sentences, so it cannot invent anything."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from inference.summaries.interface import Draft, Passage, Statement
from inference.summaries.words import content_stems

# Flagged sentences and subtypes can make a summary longer than this.
USUAL_STATEMENTS = 3
USUAL_STATEMENTS_OF_A_PART = 2


class ExtractiveSummariser:
    def summarise(self, passages: Sequence[Passage]) -> list[Draft]:
        return list(map(quoted, passages))


def quoted(passage: Passage) -> Draft:
    return Draft([Statement(passage.sentences[at], (at,)) for at in _key_sentences(passage)])


def _key_sentences(passage: Passage) -> list[int]:
    """Take the flagged sentences, then one for each subtype, then more while there is room.

    Each time, the best is the one that adds most of what the passage keeps returning to.
    """
    stems = {
        at: set(content_stems(text, passage.language))
        for at, text in enumerate(passage.sentences)
        if text.strip()
    }
    unsaid = Counter(stem for sentence in stems.values() for stem in sentence)
    subtypes = dict(enumerate(passage.subtypes))
    chosen: list[int] = []

    def gain(at: int) -> float:
        weight = passage.weights[at] ** 2 if passage.weights else 1
        return weight * sum(unsaid[stem] for stem in stems[at]) / math.sqrt(len(stems[at]) + 1)

    def take(candidates: Iterable[int]) -> None:
        if (best := max(stems.keys() & candidates, key=gain, default=None)) is not None:
            chosen.append(best)
            for stem in stems.pop(best):
                unsaid[stem] = 0

    for at in passage.flagged:
        take([at])
    # The rarest first, since its sentence may cover a common one too.
    counts = Counter(key for keys in passage.subtypes for key in keys)
    for key in sorted(counts, key=counts.__getitem__):
        if not any(key in subtypes[at] for at in chosen):
            take(at for at, keys in subtypes.items() if key in keys)
    usual = USUAL_STATEMENTS_OF_A_PART if passage.part else USUAL_STATEMENTS
    while stems and len(chosen) < usual and (not chosen or any(map(gain, stems))):
        take(stems)
    return sorted(chosen)
