"""Logistic heads over a sentence embedding and character n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file, save_file
from threadpoolctl import threadpool_limits

from inference.classifiers.ngrams import BUCKETS, count_ngrams, tf_idf, vocabulary
from inference.classifiers.task import Example, Task
from inference.encoders.embeddings import VectorCache, embed, sentence_encoder
from inference.encoders.windows import Text
from inference.errors import BadModelFolder

WEIGHTS_FILE = "linear.safetensors"
MOST_WEIGHTS = 2_000_000  # N-grams times labels; bounds the solver's memory.
EARLIER_SCALE = 0.5
TRUST_SPREAD = 0.15


class Spread(NamedTuple):
    """The prior's standard deviation for each kind of weight. Larger fits more closely."""

    embedding: float
    ngrams: float
    selectivity: float = 0  # How much more room an n-gram gets where it tells a label apart.


@dataclass(frozen=True)
class LinearHeads:
    columns: np.ndarray
    idf: np.ndarray
    ngram_weights: np.ndarray
    embedding_weights: np.ndarray
    bias: np.ndarray

    def logits(self, texts: Sequence[Text], cache: VectorCache | None = None) -> np.ndarray:
        strings = [text.text for text in texts]
        vectors = embed(strings, cache)
        if len(self.embedding_weights) > vectors.shape[1]:
            vectors = beside_earlier(vectors, texts, cache)
        return self.logits_from(strings, vectors)

    def logits_from(self, strings: Sequence[str], vectors: np.ndarray) -> np.ndarray:
        ngrams = tf_idf(count_ngrams(strings), self.columns, self.idf)
        return ngrams @ self.ngram_weights + vectors @ self.embedding_weights + self.bias

    def save(self, folder: Path) -> dict[str, Any]:
        save_file(vars(self), folder / WEIGHTS_FILE)
        return {"kind": "linear", "encoder": sentence_encoder()}

    @classmethod
    def load(cls, folder: Path, entry: dict[str, Any]) -> LinearHeads:
        check_encoder(entry)
        return cls.read(folder)

    @classmethod
    def read(cls, folder: Path) -> LinearHeads:
        heads = cls(**load_file(folder / WEIGHTS_FILE))
        if len(heads.columns) > BUCKETS:
            raise BadModelFolder("The model has too many n-grams.")
        return heads


def beside_earlier(
    vectors: np.ndarray, texts: Sequence[Text], cache: VectorCache | None
) -> np.ndarray:
    """Widen each text's vector by that of the sentence or turn before it, if there is one."""
    earlier = embed([text.before for text in texts], cache)
    earlier[[not text.before for text in texts]] = 0
    return np.hstack([vectors, EARLIER_SCALE * earlier])


def check_encoder(entry: dict[str, Any]) -> None:
    """The folder never chooses what is downloaded; it can only match this installation."""
    if Path(entry["encoder"]).name != Path(sentence_encoder()).name:
        raise BadModelFolder("The model was trained with another sentence encoder.")


class Fit(NamedTuple):
    heads: LinearHeads
    trust: np.ndarray  # What each label's starting log-odds are to be multiplied by.


def fit_heads(
    task: Task,
    examples: Sequence[Example],
    vectors: np.ndarray,
    spread: Spread,
    *,
    weights: np.ndarray,
    borrowed: np.ndarray | None = None,
    start: np.ndarray | None = None,
    ngrams_of: LinearHeads | None = None,
) -> Fit:
    """Fit all heads at once.

    `borrowed` marks examples from outside the project. They get a bias of their own, so they
    teach what a label looks like without teaching how common it is. `start` holds another model's
    log-odds for the examples: the heads then learn only where it is wrong. With `ngrams_of`, they
    use the same n-grams as those heads, and can stand beside them.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    borrowed = np.zeros(len(examples), bool) if borrowed is None else borrowed
    odds = np.zeros((len(examples), len(task.keys)), np.float32) if start is None else start
    present, known = task.conditional_truth(examples)
    targets, importance = present.astype(np.float32), (known * weights[:, None]).astype(np.float32)
    counts = count_ngrams([example.text.text for example in examples])
    columns, idf = (
        (ngrams_of.columns, ngrams_of.idf)
        if ngrams_of
        else vocabulary(counts, MOST_WEIGHTS // len(task.keys))
    )
    ngrams = tf_idf(counts, columns, idf) * np.float32(spread.ngrams)
    centre = np.average(vectors, axis=0, weights=weights)
    dense = np.column_stack(
        [(vectors - centre) * spread.embedding, borrowed, np.ones(len(vectors))]
    )
    dense = dense.astype(np.float32)
    rates = ((targets * importance).sum(axis=0) + 0.5) / (importance.sum(axis=0) + 1)
    # With no example to say otherwise, a label is rare, not an even bet.
    prior = np.where(importance.any(axis=0), np.log(rates / (1 - rates)), -4)
    prior = np.where(odds.any(axis=0), 0, prior).astype(np.float32)

    relevance = _relevance(ngrams, targets, importance) ** np.float32(spread.selectivity)

    def unpack(flat: np.ndarray) -> list[np.ndarray]:
        on_ngrams, on_dense, [on_odds] = np.split(
            flat.astype(np.float32).reshape(-1, len(task.keys)), [len(columns), -1]
        )
        return [on_ngrams * relevance, on_dense, 1 + TRUST_SPREAD * on_odds]

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        on_ngrams, on_dense, trust = unpack(flat)
        logits = ngrams @ on_ngrams + dense @ on_dense + odds * trust + prior
        losses = importance * (np.logaddexp(0, logits) - targets * logits)
        errors = importance * (expit(logits) - targets)
        on_odds = TRUST_SPREAD * (odds * errors).sum(axis=0)
        gradient = np.vstack([(ngrams.T @ errors) * relevance, dense.T @ errors, on_odds])
        return losses.sum(dtype=float) + flat @ flat / 2, gradient.ravel() + flat

    zeros = np.zeros((len(columns) + dense.shape[1] + 1) * len(task.keys))
    options = {"maxiter": 200, "maxcor": 5, "ftol": 1e-5}
    # The matrices are thin: more threads only spin, and would crowd out the web server.
    with threadpool_limits(1):
        fitted = minimize(loss_and_gradient, zeros, jac=True, method="L-BFGS-B", options=options)
    on_ngrams, on_dense, trust = unpack(fitted.x)
    on_embedding = on_dense[:-2] * np.float32(spread.embedding)
    bias = prior + on_dense[-1] + borrowed.all() * on_dense[-2] - centre @ on_embedding
    heads = LinearHeads(columns, idf, on_ngrams * np.float32(spread.ngrams), on_embedding, bias)
    return Fit(heads, trust)


def _relevance(ngrams: Any, targets: np.ndarray, importance: np.ndarray) -> np.ndarray:
    """The size of each n-gram's log-count ratio for each label (Wang and Manning 2012)."""
    occurs = (ngrams > 0).astype(np.float32).T
    with_label, without = (occurs @ (importance * side) + 1 for side in (targets, 1 - targets))
    return np.abs(np.log(with_label / with_label.sum(axis=0) / (without / without.sum(axis=0))))
