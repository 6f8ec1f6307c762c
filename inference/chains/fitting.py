"""Teaching the proposer from posts whose chains are known."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from inference.chains.links import Post
from inference.chains.proposer import Proposer, best_cut, is_searched
from inference.encoders.embeddings import VectorCache

PULL = 2.0  # Towards the starting weights, so that a handful of posts changes little.


class Example(NamedTuple):
    post: Post
    chains: Sequence[Sequence[int]]

    def together(self) -> np.ndarray:
        joined = np.zeros((len(self.post.sentences),) * 2, bool)
        for chain in self.chains:
            joined[np.ix_(chain, chain)] = True
        return joined


def fit(
    start: Proposer,
    examples: Sequence[Example],
    cache: VectorCache | None = None,
    pull: float = PULL,
) -> Proposer:
    examples = [example for example in examples if is_searched(example.post)]
    features = start.features([example.post for example in examples], cache)
    # Links are only asked where to cut, so posts of one story have nothing to teach them.
    pairs = [
        (own[pair], joined[pair])
        for example, own in zip(examples, features, strict=True)
        if len(example.chains) > 1
        for joined in [example.together()]
        for pair in combinations(range(len(own)), 2)
    ]
    link_weights = _logistic(pairs, start.link_weights, pull)
    cuts = [
        (cut.features, len(example.chains) > 1)
        for example, own in zip(examples, features, strict=True)
        if (cut := best_cut(example.post.roots, own, link_weights))
    ]
    return replace(
        start, link_weights=link_weights, cut_weights=_logistic(cuts, start.cut_weights, pull)
    )


def share_right(
    proposer: Proposer, examples: Sequence[Example], cache: VectorCache | None = None
) -> float:
    """The mean share of a post's pairs of sentences that are rightly together or apart."""
    proposals = proposer.propose([example.post for example in examples], cache)
    shares = [
        (example.together() == Example(example.post, chains).together())[pairs].mean()
        for example, chains in zip(examples, proposals, strict=True)
        for pairs in [np.triu_indices(len(example.post.sentences), 1)]
    ]
    return float(np.mean(shares))


def _logistic(rows: list[tuple[np.ndarray, bool]], start: np.ndarray, pull: float) -> np.ndarray:
    """scikit-learn can only pull weights towards zero."""
    if not rows:
        return start
    features, truths = (np.array(column, float) for column in zip(*rows, strict=True))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, change = features @ weights, weights - start
        value = (np.logaddexp(0, logits) - truths * logits).sum() + pull * change @ change / 2
        return value, features.T @ (expit(logits) - truths) + pull * change

    return minimize(loss, start.astype(float), jac=True, method="L-BFGS-B").x
