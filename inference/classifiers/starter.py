"""Models for the built-in schemes that work before anyone has labelled anything."""

from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from inference.classifiers.classifier import Classifier, load_classifier
from inference.classifiers.linear import Spread, fit_heads
from inference.classifiers.task import Example, Task, parent_of
from inference.encoders.embeddings import MemoryCache, VectorCache, embed, encoder_fingerprint
from inference.encoders.hub import built_once
from inference.encoders.windows import Text

EXAMPLES_FOLDER = Path(__file__).parent.parent / "starter_examples"
SINGLE_CHOICE = {"suicide-risk"}
SPREAD = Spread(embedding=3.0, ngrams=2.0)
# Risk turns on particular words, such as a means, which the sentence embedding blurs.
SPREAD_FOR = {"suicide-risk": Spread(embedding=2.0, ngrams=6.0)}


ORDINARY_BELOW = 0.1


def starter_schemes() -> set[str]:
    return {path.name.partition(".")[0] for path in EXAMPLES_FOLDER.glob("*.tsv")}


@cache
def starter_examples(scheme: str) -> list[Example]:
    """Fictional, model-labelled texts in all three languages."""
    if scheme not in starter_schemes():
        raise ValueError(f"There is no starter model for “{scheme}”.")
    rows = [
        line.split("\t")
        for path in sorted(EXAMPLES_FOLDER.glob(f"{scheme}.*.tsv"))
        for line in path.read_text("utf-8").splitlines()
        if line and not line.startswith("#")
    ]
    return [Example(Text(text), frozenset(keys.split(",")) - {""}) for keys, text in rows]


def starter_keys(scheme: str) -> tuple[str, ...]:
    keys = {key for example in starter_examples(scheme) for key in example.labels}
    return tuple(sorted((keys | set(map(parent_of, keys))) - {""}))


def starter_vectors(scheme: str) -> np.ndarray:
    texts = [example.text.text for example in starter_examples(scheme)]
    digest = sha256(repr((texts, encoder_fingerprint())).encode()).hexdigest()[:16]
    folder = built_once(f"vectors-{digest}", lambda new: np.save(new / "vectors", embed(texts)))
    return np.load(folder / "vectors.npy")


class GatedRisk(NamedTuple):
    """The risk examples are all about distress, so their heads know nothing of ordinary posts.

    Adding ordinary ones blurs what tells high from low. Second heads, which have seen them, only
    damp the score where they find a post plainly ordinary.
    """

    risk: Classifier
    gate: Classifier

    def logits(self, texts: Sequence[Text], cache: VectorCache | None = None) -> np.ndarray:
        cache, column = cache or MemoryCache(), self.risk.keys.index("high")
        risk, gate = (model.predict_proba(texts, cache)[:, column] for model in self)
        high = (risk * np.minimum(gate / ORDINARY_BELOW, 1) ** 2).clip(1e-9, 1 - 1e-9)
        return np.outer(
            np.log(high / (1 - high)), [1 if key == "high" else -1 for key in self.risk.keys]
        )

    def save(self, folder: Path) -> dict[str, Any]:
        raise TypeError("The starter is part of the program, and is never saved.")


@cache
def starter_classifier(scheme: str) -> Classifier:
    return _fitted(scheme, ())


@cache
def triage_starter() -> Classifier:
    """Triage reads the posts of every project, most of which are about something else."""
    plain = starter_classifier(scheme := "suicide-risk")
    ordinary = (EXAMPLES_FOLDER / "everyday.txt").read_text("utf-8").splitlines()
    ordinary += [
        one.text.text
        for one in starter_examples("abcd")
        if not {key[0] for key in one.labels} & {"b", "c"}
    ]
    return Classifier(plain.task, [(1.0, GatedRisk(plain, _fitted(scheme, ordinary)))])


def _fitted(scheme: str, more_low: Sequence[str]) -> Classifier:
    """Fitted on first use and kept in the machine's cache, until the examples change."""
    examples = [*starter_examples(scheme), *(Example(Text(text), {"low"}) for text in more_low)]
    rows, spread = (
        [(one.text.text, sorted(one.labels)) for one in examples],
        SPREAD_FOR.get(scheme, SPREAD),
    )
    digest = sha256(repr((rows, spread, encoder_fingerprint())).encode()).hexdigest()[:16]

    def fit(folder: Path) -> None:
        task, everyone = (
            Task(starter_keys(scheme), multiple=scheme not in SINGLE_CHOICE),
            np.ones(len(examples)),
        )
        vectors = np.concatenate(
            [starter_vectors(scheme), *([embed(more_low)] if more_low else [])]
        )
        heads = fit_heads(
            task, examples, vectors, weights=everyone, borrowed=everyone, spread=spread
        )
        Classifier(task, [(1.0, heads)], details={"starter_examples": len(examples)}).save(folder)

    return load_classifier(built_once(f"starter-{scheme}-{digest}", fit))
