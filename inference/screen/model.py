"""Judging posts, sentence by sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from inference.classifiers.decisions import sigmoid
from inference.classifiers.starter_heads import StarterHeads, shipped_heads
from inference.encoders.embeddings import VectorCache
from inference.screen.kinds import COLUMNS, DESPAIR, KINDS, MARKS, Recency, Sensitivity
from inference.weights import shipped_settings

MOST_SHOWN = 5
# An ambiguous sentence means more in a desperate post. Each other sentence of despair adds up
# to 1 to its log-odds, as far as this limit.
MOST_FROM_CONTEXT = 2
DESPAIR_SCORE = 0.025  # Under every threshold: despair alone ranks above chatter, unflagged.


class Verdict(NamedTuple):
    """An unflagged post has a score and nothing else."""

    flagged: bool
    score: float  # From 0 to 1. It orders posts; it is not the chance that a person is at risk.
    kinds: tuple[str, ...] = ()  # In the order of KINDS.
    recency: Recency = Recency.UNSTATED
    sentences: tuple[int, ...] = ()  # The positions of those that raised the flag, worst first.


@dataclass(frozen=True)
class Screen:
    starter: StarterHeads
    thresholds: Mapping[str, float]

    def threshold(self, sensitivity: Sensitivity = Sensitivity.STANDARD) -> float:
        return self.thresholds[sensitivity]

    def judge(
        self,
        posts: Sequence[Sequence[str]],
        cache: VectorCache | None = None,
        sensitivity: Sensitivity = Sensitivity.STANDARD,
    ) -> list[Verdict]:
        """Each post is a list of its sentences."""
        sentences = list(chain(*posts))
        if not sentences:
            return [Verdict(False, 0.0)] * len(posts)
        logits = self.starter.read_sentences(sentences, cache).logits
        bounds = pairwise(np.cumsum([0, *map(len, posts)]))
        return [_verdict(logits[start:end], self.threshold(sensitivity)) for start, end in bounds]

    def with_adjustment(self, adjustment: bytes | None) -> Screen:
        """Apply what `refit` learnt. One made for other shipped weights is left out."""
        heads, tag = self.starter.heads, self.starter.adapter.digest
        if not (adjustment and adjustment.startswith(tag)):
            return self
        change = np.frombuffer(adjustment.removeprefix(tag), np.float32)
        weights, bias = heads.embedding_weights.copy(), heads.bias.copy()
        weights[:, 0] += change[:-1]
        bias[0] += change[-1]
        heads = replace(heads, embedding_weights=weights, bias=bias)
        return replace(self, starter=replace(self.starter, heads=heads))


def risks_in_post(logits: np.ndarray) -> np.ndarray:
    """Each sentence's log-odds of risk, given the rest of its post."""
    despair = sigmoid(logits[:, -1])
    return logits[:, 0] + np.minimum(despair.sum() - despair, MOST_FROM_CONTEXT)


def _verdict(logits: np.ndarray, threshold: float) -> Verdict:
    scores, risks = sigmoid(logits), sigmoid(risks_in_post(logits))
    score = float(np.maximum(risks, DESPAIR_SCORE * scores[:, -1]).max(initial=0))
    if score < threshold:
        return Verdict(False, score)
    raised = np.argsort(-risks, kind="stable")[: (risks >= threshold).sum()]
    said = dict(zip(MARKS, scores[raised, 1:-1].T, strict=True))
    likeliest = np.column_stack([said[kind] for kind in KINDS]).argmax(axis=1)
    kinds = [kind for at, kind in enumerate(KINDS) if at in likeliest or said[kind].max() >= 0.5]
    recency = Recency.UNSTATED
    if said[Recency.NOW].max() >= 0.5:
        recency = Recency.NOW
    elif said[Recency.PAST].min() >= 0.5:
        recency = Recency.PAST
    return Verdict(True, score, tuple(kinds), recency, tuple(raised[:MOST_SHOWN].tolist()))


@cache
def shipped_screen() -> Screen:
    return Screen(shipped_heads().only([*COLUMNS, DESPAIR]), shipped_settings()["screen"])
