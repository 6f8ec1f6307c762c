"""Blending the encoder's heads with character n-grams, on examples that neither has seen."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from inference.classifiers.decisions import sigmoid
from inference.classifiers.linear import LinearHeads, Spread, fit_heads
from inference.classifiers.starter_heads import StarterHeads
from inference.classifiers.task import Example, Task, Text, parent_of
from inference.encoders.adapters import Adapter
from inference.encoders.embeddings import VectorCache, embed
from inference.encoders.folding import folded
from inference.rebuild.corpus import TASK, examples, posts
from inference.screen.kinds import COLUMNS, DESPAIR, RISK
from inference.screen.statements import EXAMPLES_FOLDER, statements
from inference.weights.keys import ABCD, DISTORTIONS, HIGH

# How grave a risk is turns on particular words, such as a means, which the embedding blurs.
HIGH_SPREAD = Spread(embedding=1, ngrams=6)
NGRAM_SPREAD = Spread(embedding=0, ngrams=6, selectivity=0.5)
# Of the screen's log-odds, so that a joke about dying ranks below a wish.
DESPAIR_SHARE = 0.15
PARENTS = [key for key in ABCD if not parent_of(key)]
# Each group shares one blend, as most labels have too few examples for their own.
GROUPS = [
    [RISK, DESPAIR, HIGH],
    COLUMNS[1:],
    PARENTS,
    *([key for key in ABCD if parent_of(key) == parent] for parent in PARENTS),
    DISTORTIONS,
]


def ngram_heads(training: Sequence[Example]) -> LinearHeads:
    """Fitted apart: beside an encoder that knows these examples by heart, they would learn nothing."""
    training = [one._replace(text=Text(folded(one.text.text))) for one in training]
    no_vectors = np.zeros((len(training), 0), np.float32)
    return fit_heads(TASK, training, no_vectors, NGRAM_SPREAD, weights=np.ones(len(training))).heads


def calibrated(
    adapter: Adapter,
    weights: np.ndarray,
    bias: np.ndarray,
    ngrams: LinearHeads,
    data: Path,
    cache: VectorCache,
) -> StarterHeads:
    held = list(examples(data, "choose"))
    texts = [one.text.text for one in held]
    vectors = embed(texts, cache, adapter=adapter)
    by_ngrams = ngrams.logits_from(list(map(folded, texts)), vectors[:, :0])
    views = np.stack([vectors @ weights + bias, by_ngrams, np.ones_like(by_ngrams)], axis=-1)
    present, known = TASK.conditional_truth(held)
    blends = np.zeros((len(TASK.keys), 3), np.float32)
    for group in GROUPS:
        columns = np.isin(TASK.keys, group)
        blends[columns] = _logistic(views[known & columns], present[known & columns])
    on_encoder, on_ngrams, shift = blends.T
    mix = np.eye(len(TASK.keys), dtype=np.float32)
    risk, despair = map(TASK.keys.index, (RISK, DESPAIR))
    mix[[risk, despair], risk] = 1 - DESPAIR_SHARE, DESPAIR_SHARE
    heads = replace(
        ngrams,
        ngram_weights=(ngrams.ngram_weights * on_ngrams) @ mix,
        embedding_weights=(weights * on_encoder) @ mix,
        bias=(bias * on_encoder + ngrams.bias * on_ngrams + shift) @ mix,
    )
    _refit_high(heads, adapter, cache)
    alone = StarterHeads(adapter, TASK.keys, heads, np.zeros((2, *mix.shape), np.float32))
    return replace(alone, context=_context(alone, cache))


def _refit_high(heads: LinearHeads, adapter: Adapter, cache: VectorCache) -> None:
    """From its own examples alone: among all the rest, `high` comes to mean any risk at all."""
    own, column = statements(EXAMPLES_FOLDER, "suicide-risk"), TASK.keys.index(HIGH)
    high = fit_heads(
        Task((HIGH,)),
        [Example(Text(folded(one.text)), one.marks) for one in own],
        embed([one.text for one in own], cache, adapter=adapter),
        HIGH_SPREAD,
        weights=np.ones(len(own)),
        ngrams_of=heads,
    ).heads
    for part in ("ngram_weights", "embedding_weights", "bias"):
        getattr(heads, part)[..., column] = getattr(high, part)[..., 0]


def _context(starter: StarterHeads, cache: VectorCache) -> np.ndarray:
    """What the neighbours' parents say of a sentence's own: a D, above all, follows a B."""
    held, parents = posts("choose"), np.flatnonzero(np.isin(TASK.keys, PARENTS))
    sentences = [one for post in held for one in post]
    odds = starter.read_sentences([one.text.text for one in sentences], cache).logits[:, parents]
    padded = [
        np.pad(scores, [(1, 1), (0, 0)])
        for scores in np.split(sigmoid(odds), np.cumsum(list(map(len, held)))[:-1])
    ]
    neighbours = np.vstack([np.hstack([scores[:-2], scores[2:]]) for scores in padded])
    context, present = starter.context.copy(), TASK.truth(sentences)[0]
    for column, start in zip(parents, odds.T, strict=True):
        context[:, parents, column] = _logistic(neighbours, present[:, column], start).reshape(
            2, -1
        )
    return context


def _logistic(features: np.ndarray, truth: np.ndarray, start: np.ndarray | float = 0) -> np.ndarray:
    """With a standard normal prior. Scikit-learn's cannot start from given log-odds."""

    def loss(weights: np.ndarray) -> float:
        odds = start + features @ weights
        return (np.logaddexp(0, odds) - truth * odds).sum() + weights @ weights / 2

    return minimize(loss, np.zeros(features.shape[1])).x
