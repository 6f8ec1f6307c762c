"""Models for the built-in schemes that work before anyone has labelled anything."""

from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np

from inference.classifiers.classifier import Classifier, load_classifier
from inference.classifiers.linear import Spread, fit_heads
from inference.classifiers.task import Example, Task, parent_of
from inference.encoders.embeddings import embed, encoder_fingerprint
from inference.encoders.hub import built_once
from inference.encoders.windows import Text

EXAMPLES_FOLDER = Path(__file__).parent.parent / "starter_examples"
SINGLE_CHOICE = {"suicide-risk"}
SPREAD = Spread(embedding=3.0, ngrams=2.0)
# Risk turns on particular words, such as a means, which the sentence embedding blurs.
SPREAD_FOR = {"suicide-risk": Spread(embedding=2.0, ngrams=6.0)}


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


@cache
def starter_classifier(scheme: str) -> Classifier:
    """Fitted on first use and kept in the machine's cache, until the examples change."""
    rows = [(example.text.text, sorted(example.labels)) for example in starter_examples(scheme)]
    digest = sha256(
        repr((rows, SPREAD_FOR.get(scheme, SPREAD), encoder_fingerprint())).encode()
    ).hexdigest()[:16]
    folder = built_once(f"starter-{scheme}-{digest}", lambda new: _fit(scheme).save(new))
    return load_classifier(folder)


def _fit(scheme: str) -> Classifier:
    examples = starter_examples(scheme)
    task = Task(starter_keys(scheme), multiple=scheme not in SINGLE_CHOICE)
    everyone = np.ones(len(examples))
    heads = fit_heads(
        task,
        examples,
        starter_vectors(scheme),
        weights=everyone,
        borrowed=everyone,
        spread=SPREAD_FOR.get(scheme, SPREAD),
    )
    return Classifier(task, [(1.0, heads)], details={"starter_examples": len(examples)})
