"""One verdict for each statement, from entailment, shared wording and the rules."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from inference.errors import EncoderUnavailable
from inference.summaries.faithfulness.entailment import entailment
from inference.summaries.faithfulness.evidence import SentenceIndex
from inference.summaries.faithfulness.lexicon import lexicon
from inference.summaries.faithfulness.reading import Reading
from inference.summaries.faithfulness.rules import RULES, Quote
from inference.summaries.interface import Passage, join_sentences
from inference.summaries.words import fold, words

UNSUPPORTED = "unsupported"
UNCHECKED = "unchecked"  # No entailment model could be had, so only the rules have looked.
SHORT_PASSAGE = 4  # Sentences. One this short is all evidence.
LEAST_ENTAILMENT = 0.3
WORDING_SHARE = 0.3
COST_OF_A_CHANGE = 0.8
MOST_CHECKED_LENGTH = 1500


class Flag(NamedTuple):
    kind: str  # A rule's name, UNSUPPORTED or UNCHECKED.
    start: int
    end: int
    evidence: Quote | None


class Verdict(NamedTuple):
    support: float
    flags: list[Flag]
    evidence: list[int]  # Positions in the passage.


def check_statements(
    cases: Sequence[tuple[str, Passage]],
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Verdict]:
    verdicts: dict[int, Verdict] = {}
    evidence: dict[int, list[int]] = {}
    for at, (statement, passage) in enumerate(cases):
        sentences = passage.sentences
        if statement in sentences:
            verdicts[at] = Verdict(1.0, [], [sentences.index(statement)])
        elif len(sentences) <= SHORT_PASSAGE:
            evidence[at] = list(range(len(sentences)))
        else:
            found = SentenceIndex(sentences, passage.language).evidence(statement)
            evidence[at] = sorted(found) or list(range(SHORT_PASSAGE))
    pairs = [_as_pair(*cases[at], positions) for at, positions in evidence.items()]
    scores: Sequence[float | None]
    try:
        scores = entailment(pairs, progress)
    except EncoderUnavailable:
        scores = [None] * len(pairs)
    for (at, positions), score in zip(evidence.items(), scores, strict=True):
        verdicts[at] = _verdict(*cases[at], positions, score)
    return [verdicts[at] for at in range(len(cases))]


def _as_pair(statement: str, passage: Passage, positions: list[int]) -> tuple[str, str]:
    """The model cannot know that "the writer" is the "I" of the post."""
    cues = lexicon(passage.language)
    for match in reversed(list(cues.patterns["writer_named"].finditer(fold(statement)))):
        statement = statement[: match.start()] + cues.writer_pronoun + statement[match.end() :]
    return join_sentences([passage.sentences[at] for at in positions], passage.language), statement


def _verdict(
    statement: str, passage: Passage, positions: list[int], entailed: float | None
) -> Verdict:
    cues = lexicon(passage.language)
    sources = [Reading(passage.sentences[at][:MOST_CHECKED_LENGTH], cues, at) for at in positions]
    reading = Reading(statement[:MOST_CHECKED_LENGTH], cues)
    flags: list[Flag] = []
    for kind, rule in RULES.items():
        for change in rule(reading, sources):
            if not any(flag.kind == kind and flag.evidence == change.evidence for flag in flags):
                flags.append(Flag(kind, *change))
    wording = _shared_wording(statement, passage)
    support = (
        wording if entailed is None else WORDING_SHARE * wording + (1 - WORDING_SHARE) * entailed
    )
    support *= COST_OF_A_CHANGE ** len({flag.kind for flag in flags})
    if entailed is None or len(statement) > MOST_CHECKED_LENGTH:
        flags.append(Flag(UNCHECKED, 0, len(statement), None))
    elif entailed < LEAST_ENTAILMENT and not flags:
        flags.append(Flag(UNSUPPORTED, 0, len(statement), None))
    return Verdict(support, flags, positions)


def _shared_wording(statement: str, passage: Passage) -> float:
    own, source = (
        set(pairwise(word.text for word in words(text)))
        for text in (statement, " ".join(passage.sentences))
    )
    return len(own & source) / max(len(own), 1)
