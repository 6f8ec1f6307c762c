"""Adjusting the screen to one project's ratings, without letting it forget what it knew."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from inference.classifiers.decisions import sigmoid
from inference.encoders.embeddings import MemoryCache, VectorCache
from inference.screen.kinds import Sensitivity
from inference.screen.model import Screen, risks_in_post, shipped_screen
from inference.screen.statements import CHECKS_FOLDER, EXAMPLES_FOLDER, LANGUAGES, statements

FEWEST_RATINGS = 20
SPREAD = 3.0  # The prior's standard deviation for each weight's change.
ANCHOR_STEP = 12  # Every twelfth training statement holds the screen to its old answers.


class RatedPost(NamedTuple):
    sentences: Sequence[str]
    at_risk: bool  # Any of the kinds. A passive wish counts, though it is rated low.


class Refit(NamedTuple):
    outcome: Literal["accepted", "too_few", "loses_recall", "no_better"]
    adjustment: bytes | None = None  # For `Screen.with_adjustment`. Only if accepted.


def refit(rated: Sequence[RatedPost], cache: VectorCache | None = None) -> Refit:
    """Always starts from the shipped screen, so pass every rating."""
    rated = [post for post in rated if post.sentences]
    if len(rated) < FEWEST_RATINGS:
        return Refit("too_few")
    shipped, cache, own = shipped_screen(), cache or MemoryCache(), MemoryCache()
    adjustment = _fitted(shipped, rated, cache, own)
    adjusted = shipped.with_adjustment(adjustment)
    if (_found(adjusted, own) < _found(shipped, own)).any():
        return Refit("loses_recall")
    if _errors(adjusted, rated, cache) >= _errors(shipped, rated, cache):
        return Refit("no_better")
    return Refit("accepted", adjustment)


def _errors(screen: Screen, rated: Sequence[RatedPost], cache: VectorCache) -> int:
    verdicts = screen.judge([post.sentences for post in rated], cache)
    return sum(one.flagged != post.at_risk for one, post in zip(verdicts, rated, strict=True))


def _found(screen: Screen, cache: VectorCache) -> np.ndarray:
    """How many checks at risk are flagged, for each sensitivity and language."""
    checks = [check for check in statements(CHECKS_FOLDER) if check.marks]
    scores = [one.score for one in screen.judge([[check.text] for check in checks], cache)]
    flagged = np.less_equal.outer(list(map(screen.threshold, Sensitivity)), scores)
    return flagged.astype(int) @ np.equal.outer([check.language for check in checks], LANGUAGES)


def _fitted(
    screen: Screen, rated: Sequence[RatedPost], cache: VectorCache, own: VectorCache
) -> bytes:
    from scipy.optimize import minimize

    anchors = [one.text for one in statements(EXAMPLES_FOLDER)[::ANCHOR_STEP]]
    texts = [text for post in rated for text in post.sentences]
    readings = [screen.starter.read_sentences(*part) for part in ((texts, cache), (anchors, own))]
    vectors, logits = map(np.concatenate, zip(*readings, strict=True))
    counts = np.array([len(post.sentences) for post in rated] + [1] * len(anchors))
    starts, owners = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
    odds = np.concatenate(list(map(risks_in_post, np.split(logits, starts[1:]))))
    features = np.column_stack([vectors, np.ones(len(vectors))]) * SPREAD
    truth = np.append([post.at_risk for post in rated], sigmoid(odds[len(texts) :]))

    def loss_and_gradient(change: np.ndarray) -> tuple[float, np.ndarray]:
        each = odds + features @ change
        whole = np.logaddexp.reduceat(each, starts)
        errors = (sigmoid(whole) - truth)[owners] * np.exp(each - whole[owners])
        loss = (np.logaddexp(0, whole) - truth * whole).sum() + change @ change / 2
        return loss, features.T @ errors + change

    with threadpool_limits(1):
        fit = minimize(loss_and_gradient, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B")
    return screen.starter.adapter.digest + (fit.x * SPREAD).astype(np.float32).tobytes()
