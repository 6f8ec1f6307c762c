"""`quick` and `best` for timelines: fit the evidence to whole authors, then tune the alarm."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from threadpoolctl import threadpool_limits

from inference.classifiers.classifier import Classifier
from inference.classifiers.task import Progress, Run
from inference.encoders.embeddings import sentence_encoder
from inference.timelines.evidence import (
    EvidenceDetector,
    alarm_margin,
    message_features,
    shipped_reader,
)
from inference.timelines.messages import messages_of
from inference.timelines.metrics import macro_f1

FOLDS = 5
MOST_LATENCY = 3  # Messages, for half of the true alarms.
THRESHOLDS = np.linspace(-2, 2.5, 46)
CAUTIONS = (0.0, 0.2, 0.4, 0.7, 1.0)


class Prior(NamedTuple):
    focus: float  # The spread of the weights on self-focus, and on the embedding.
    meaning: float
    dilution: float


USUAL = Prior(0.3, 0.7, 0.7)
CANDIDATES = [Prior(*values) for values in product((0.3,), (0.3, 0.7, 1.5, 3.0), (0.5, 0.7, 1.0))]


def train(run: Run, *, is_thorough: bool) -> Classifier:
    """Every author is validated on once in turn, since a study seldom has more than hundreds."""
    examples = [*run.training, *run.validation]
    timelines = [messages_of(example.text) for example in examples]
    messages = [message for timeline in timelines for message in timeline]
    reader = shipped_reader()
    features = message_features(
        messages,
        reader,
        run.cache,
        lambda done, total: run.progress(Progress("embedding", done, total)),
    )
    authors = np.split(features, np.cumsum(list(map(len, timelines)))[:-1])
    truth = run.task.truth(examples)[0][:, 1]
    priors, repeats = (CANDIDATES, 5) if is_thorough else ([USUAL], 1)
    width = len(reader.heads.embedding_weights)

    trials = {}
    with threadpool_limits(1):
        for done, prior in enumerate(priors):
            run.progress(Progress("training", done, len(priors)))
            trials[prior] = [
                curve
                for repeat in range(repeats)
                for curve in _held_out(authors, truth, prior, width, run.seed + repeat)
            ]
        repeated = np.tile(truth, repeats)
        prior = min(priors, key=lambda prior: _log_loss(trials[prior], repeated))
        # Validation authors stay out of the weights, so that models can be compared on them.
        count = len(run.training)
        detector = _fit(authors[:count], truth[:count], prior, width)
    threshold, caution = _tuned_alarm(trials[prior], repeated)
    detector = replace(detector, threshold=threshold, caution=caution, reader=reader)
    return Classifier(run.task, [(1.0, detector)], details={"encoder": sentence_encoder()})


def _fit(
    authors: Sequence[np.ndarray], truth: np.ndarray, prior: Prior, width: int
) -> EvidenceDetector:
    """Only the author has a label, so the fit itself finds which messages carry it."""
    features, counts = np.concatenate(authors), np.array(list(map(len, authors)))
    starts, owners = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
    centre = features.mean(axis=0)
    scale = prior.focus / np.maximum(features.std(axis=0), 0.01)
    scale[-width:] = prior.meaning
    scaled = (features - centre) * scale

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights, evidence = flat[:-1], scaled @ flat[:-1] + flat[-1]
        summed = np.logaddexp.reduceat(evidence, starts)
        odds = summed - prior.dilution * np.log(counts)
        errors = (expit(odds) - truth)[owners] * np.exp(evidence - summed[owners])
        loss = (np.logaddexp(0, odds) - truth * odds).sum() + weights @ weights / 2
        return loss, np.append(scaled.T @ errors + weights, errors.sum())

    flat = minimize(loss_and_gradient, np.zeros(len(scale) + 1), jac=True, method="L-BFGS-B").x
    weights = flat[:-1] * scale
    return EvidenceDetector(weights, float(flat[-1] - centre @ weights), prior.dilution)


def _held_out(
    authors: Sequence[np.ndarray], truth: np.ndarray, prior: Prior, width: int, seed: int
) -> list[np.ndarray]:
    folds = np.random.default_rng(seed).permutation(len(authors)) % FOLDS
    fitted = [
        _fit(
            [authors[at] for at in np.flatnonzero(folds != fold).tolist()],
            truth[folds != fold],
            prior,
            width,
        )
        for fold in range(FOLDS)
    ]
    return [fitted[fold].curve(author) for fold, author in zip(folds, authors, strict=True)]


def _log_loss(curves: Sequence[np.ndarray], truth: np.ndarray) -> float:
    last = np.array([curve[-1] for curve in curves])
    return float((np.logaddexp(0, last) - truth * last).sum())


def _tuned_alarm(curves: Sequence[np.ndarray], truth: np.ndarray) -> tuple[float, float]:
    """Average the rules that come near the best macro-F1 in time: the very best is mostly luck."""
    rules, merits = [], []
    for caution in CAUTIONS:
        highs = [np.maximum.accumulate(one - alarm_margin(len(one), 0, caution)) for one in curves]
        early, ever = (
            np.array([high[:upto][-1] for high in highs]) for upto in (MOST_LATENCY, None)
        )
        for threshold in THRESHOLDS:
            in_time = (early[truth] > threshold).sum() / max((ever[truth] > threshold).sum(), 1)
            rules.append((threshold, caution))
            merits.append(macro_f1(truth, ever > threshold) - max(0.55 - in_time, 0))
    closeness = np.exp((np.array(merits) - max(merits)) / 0.005)
    threshold, caution = np.average(rules, axis=0, weights=closeness)
    return float(threshold), float(caution)
