"""What a summary leaves out. It goes by words alone, so a page can ask at any time."""

from typing import NamedTuple

from inference.summaries.interface import Draft, Passage, Statement
from inference.summaries.words import content_stems

# The share of a sentence's content words that a summary must have. A flagged sentence needs
# most: "has the pills ready" is half of one, and not the half that matters.
KEEPS_A_FLAGGED_SENTENCE = 0.75
TOUCHES_A_SENTENCE = 0.2


class Omission(NamedTuple):
    sentence: int  # A position in the passage.
    subtype: str = ""  # Empty for a flagged sentence.


def omissions(summary: str, passage: Passage) -> list[Omission]:
    said = set(content_stems(summary, passage.language))

    def share_kept(sentence: str) -> float:
        if sentence in summary:
            return 1
        stems = set(content_stems(sentence, passage.language))
        return len(stems & said) / max(len(stems), 1)

    kept = list(map(share_kept, passage.sentences))
    found = [Omission(at) for at in passage.flagged if kept[at] < KEEPS_A_FLAGGED_SENTENCE]
    holders: dict[str, list[int]] = {}
    for at, keys in enumerate(passage.subtypes):
        for key in keys:
            holders.setdefault(key, []).append(at)
    # With one subtype, a summary in other words cannot be about another.
    for key, own in holders.items() if len(holders) > 1 else ():
        is_listed = any(omission.sentence in own for omission in found)
        if not is_listed and max(kept[at] for at in own) < TOUCHES_A_SENTENCE:
            found.append(Omission(own[0], key))
    return found


def completed(draft: Draft, passage: Passage) -> Draft:
    """Quote what a model's draft has left out."""
    if draft.failure:
        return draft
    left_out = omissions(" ".join(text for text, _ in draft.statements), passage)
    quotes = [Statement(passage.sentences[at], (at,)) for at, _ in sorted(left_out)]
    return Draft([*draft.statements, *quotes])
