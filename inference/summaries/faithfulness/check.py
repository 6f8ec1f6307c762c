"""One verdict for each statement, from entailment, shared wording and the rules."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from statistics import fmean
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
COST_OF_A_CHANGE = 0.9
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
    premises = [_premises(*case) for case in cases]
    pairs = [
        _as_pair(*case, positions)
        for case, own in zip(cases, premises, strict=True)
        for positions in own
    ]
    scores: Iterator[float]
    try:
        distinct = list(dict.fromkeys(pairs))
        scores = map(
            dict(zip(distinct, entailment(distinct, progress), strict=True)).__getitem__, pairs
        )
    except EncoderUnavailable:
        scores = iter([])
    return [
        _verdict(statement, passage, own[0], list(islice(scores, len(own))))
        if own
        else Verdict(1.0, [], [passage.sentences.index(statement)])
        for (statement, passage), own in zip(cases, premises, strict=True)
    ]


def _premises(statement: str, passage: Passage) -> list[list[int]]:
    """Return all the evidence, and then other views of it, since each misleads in its own way.

    Pieces spliced from far apart look entailed by all of it, and only its best sentence exposes
    them, alone or after the one before it. A sentence quoted whole needs no view.
    """
    sentences = passage.sentences
    if statement in sentences:
        return []
    if len(sentences) <= SHORT_PASSAGE:
        return [list(range(len(sentences)))]
    found = SentenceIndex(sentences, passage.language).evidence(statement) or list(
        range(SHORT_PASSAGE)
    )
    best = found[0]
    views = [found, [best], [max(best - 1, 0), best]]
    return [sorted(set(view)) for view in views]


def _as_pair(statement: str, passage: Passage, positions: list[int]) -> tuple[str, str]:
    """The model cannot know that "the writer" is the "I" of the post."""
    cues = lexicon(passage.language)
    for match in reversed(list(cues.patterns["writer_named"].finditer(fold(statement)))):
        statement = statement[: match.start()] + cues.writer_pronoun + statement[match.end() :]
    return join_sentences([passage.sentences[at] for at in positions], passage.language), statement


def _verdict(
    statement: str, passage: Passage, positions: list[int], entailed: list[float]
) -> Verdict:
    cues = lexicon(passage.language)
    sources = [Reading(passage.sentences[at][:MOST_CHECKED_LENGTH], cues, at) for at in positions]
    reading = Reading(statement[:MOST_CHECKED_LENGTH], cues)
    flags: list[Flag] = []
    for kind, rule in RULES.items():
        for change in rule(reading, sources):
            if not any(flag.kind == kind and flag.evidence == change.evidence for flag in flags):
                flags.append(Flag(kind, *change))
    support = max(_shared_wording(statement, source.text) for source in sources)
    if entailed:
        support = WORDING_SHARE * support + (1 - WORDING_SHARE) * fmean(entailed)
    support *= COST_OF_A_CHANGE ** len({flag.kind for flag in flags})
    if not entailed or len(statement) > MOST_CHECKED_LENGTH:
        flags.append(Flag(UNCHECKED, 0, len(statement), None))
    elif max(entailed) < LEAST_ENTAILMENT and not flags:
        flags.append(Flag(UNSUPPORTED, 0, len(statement), None))
    return Verdict(support, flags, positions)


def _shared_wording(statement: str, sentence: str) -> float:
    own, source = (
        set(pairwise(word.text for word in words(text))) for text in (statement, sentence)
    )
    return len(own & source) / max(len(own), 1)
