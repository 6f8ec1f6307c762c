"""Judging posts, sentence by sentence."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from inference.classifiers.decisions import sigmoid
from inference.classifiers.linear import LinearHeads
from inference.encoders.embeddings import VectorCache, embed
from inference.encoders.folding import folded
from inference.screen.kinds import COLUMNS, KINDS, Recency, Sensitivity
from inference.weights import WEIGHTS_FOLDER

MOST_SHOWN = 5


class Verdict(NamedTuple):
    """An unflagged post has a score and nothing else."""

    flagged: bool
    score: float  # From 0 to 1. It orders posts; it is not the chance that a person is at risk.
    kinds: tuple[str, ...] = ()  # In the order of KINDS.
    recency: Recency = Recency.UNSTATED
    sentences: tuple[int, ...] = ()  # The positions of those that raised the flag, worst first.


@dataclass(frozen=True)
class Screen:
    heads: LinearHeads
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
        sentences = [folded(sentence) for post in posts for sentence in post]
        if not sentences:
            return [Verdict(False, 0.0)] * len(posts)
        scores = sigmoid(self.heads.logits_from(sentences, embed(sentences, cache)))
        bounds = pairwise(np.cumsum([0, *map(len, posts)]))
        return [_verdict(scores[start:end], self.threshold(sensitivity)) for start, end in bounds]

    def with_adjustment(self, adjustment: bytes | None) -> Screen:
        """Apply what `refit` learnt. One made for other shipped weights is left out."""
        if not adjustment:
            return self
        change = np.frombuffer(adjustment, np.float32)
        weights, bias = self.heads.embedding_weights.copy(), self.heads.bias.copy()
        weights[:, 0] += change[:-1]
        bias[0] += change[-1]
        return replace(self, heads=replace(self.heads, embedding_weights=weights, bias=bias))


def _verdict(scores: np.ndarray, threshold: float) -> Verdict:
    risks = scores[:, 0]
    score = float(risks.max(initial=0))
    if score < threshold:
        return Verdict(False, score)
    raised = np.argsort(-risks, kind="stable")[: (risks >= threshold).sum()]
    said = dict(zip(COLUMNS, scores[raised].T, strict=True))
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
    heads = LinearHeads(**load_file(WEIGHTS_FOLDER / "screen.safetensors"))
    return Screen(heads, json.loads((WEIGHTS_FOLDER / "screen.json").read_bytes()))
