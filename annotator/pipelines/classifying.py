"""Between studies and classifiers: tasks, examples, and the model in use."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from django.utils.translation import gettext_noop

from annotator.domain.choices import Choice, most_specific
from annotator.domain.errors import Refusal
from annotator.domain.schemes import SchemeTree, builtin_scheme
from annotator.models import Study, TrainedModel
from annotator.models.datasets import stored_path
from inference.classifiers import (
    Classifier,
    Example,
    Task,
    Text,
    load_classifier,
    starter_classifier,
    starter_schemes,
)
from inference.errors import BadModelFolder, EncoderUnavailable, TooLittleData

STARTER = "starter"
MAIN_LANGUAGE_SHARE = 0.9
TOO_LITTLE = {
    "examples": gettext_noop(
        "This needs %(needed)s labelled texts in the training split, and there are %(found)s. "
        "Finish more posts first."
    ),
    "variety": gettext_noop("Every training text has the same labels. Label some that differ."),
    "authors": gettext_noop("This needs labelled texts by at least two authors."),
    "validation": gettext_noop(
        "This needs %(needed)s labelled texts for validation, and there are %(found)s."
    ),
}


class NoEncoder(Refusal):
    pass


@contextmanager
def explained() -> Iterator[None]:
    """Turn what `inference` raises into what people are told."""
    try:
        yield
    except TooLittleData as error:
        raise Refusal(TOO_LITTLE[error.reason], **error.values) from None
    except EncoderUnavailable as error:
        raise NoEncoder(
            gettext_noop(
                "The pretrained model “%(name)s” is not available (%(cause)s). "
                "Connect to the internet once, or name a folder that holds it."
            ),
            name=error.name,
            cause=error.cause,
        ) from None
    except BadModelFolder as error:
        raise Refusal(gettext_noop("The model cannot be used: %(cause)s"), cause=error) from None


class Units(NamedTuple):
    """One split's labelled units, each with the item that it is from."""

    examples: list[Example]
    places: list[tuple[int, int]]  # (item, unit)


def texts_in_context(sentences: Sequence[str]) -> list[Text]:
    padded = ["", *sentences, ""]
    return [Text(text, padded[at], padded[at + 2]) for at, text in enumerate(sentences)]


def examples_of(row: dict[str, Any]) -> list[Example]:
    texts = texts_in_context([unit["text"] for unit in row["units"]])
    # A post with no author stands alone, but its sentences stay together.
    group, unknown = row["author"] or row["text"], frozenset(row["unknown"])
    return [
        Example(text, frozenset(unit["labels"]), unknown, group)
        for text, unit in zip(texts, row["units"], strict=True)
    ]


def split_units(rows: Iterable[dict[str, Any]]) -> tuple[dict[str, Units], str]:
    """Return the units by split, and the language if nearly all training posts share one."""
    splits = {name: Units([], []) for name in ("train", "validation", "test")}
    languages: Counter[str] = Counter()
    for row in rows:
        examples, places = splits[row["split"]]
        examples += examples_of(row)
        places += [(row["item"], unit) for unit in range(len(row["units"]))]
        languages[row["language"]] += row["split"] == "train"
    [(language, count)] = languages.most_common(1) or [("", 0)]
    return splits, language if count >= MAIN_LANGUAGE_SHARE * languages.total() else ""


def starter_for(tree: SchemeTree) -> str | None:
    """A scheme file may borrow a built-in name without being that scheme."""
    if tree.name not in starter_schemes():
        return None
    builtin = builtin_scheme(tree.name)
    is_kin = tree.multiple == builtin.multiple and set(tree.keys) & set(builtin.keys)
    return tree.name if is_kin else None


def task_for(tree: SchemeTree, language: str = "") -> Task:
    starter = starter_for(tree)
    covered = builtin_scheme(starter).keys if starter else ()
    descriptions = {
        label.key: [
            *label.definition.values(),
            *(text for texts in label.examples.values() for text in texts),
        ]
        for label in tree.labels
        if label.key not in covered
    }
    return Task(tree.keys, tree.multiple, language, starter, descriptions)


def embeddings_folder(study: Study) -> Path:
    return stored_path("embeddings", study.project_id)


@lru_cache(maxsize=2)
def _loaded(folder: Path) -> Classifier:
    return load_classifier(folder)


def classifier_of(model: TrainedModel | None, tree: SchemeTree) -> Classifier | None:
    """With no model, the scheme's starter if it has one."""
    if model:
        return _loaded(model.folder)
    starter = starter_for(tree)
    return starter_classifier(starter) if starter else None


class Scored(NamedTuple):
    labels: list[str]  # The most specific keys.
    scores: dict[str, float]


def score_posts(
    classifier: Classifier,
    tree: SchemeTree,
    posts: Sequence[Sequence[str]],
    cache: Path | None = None,
) -> list[list[Scored]]:
    """Score each post's units. A label added since the model was trained scores 0."""
    scores = classifier.predict_proba(
        [text for post in posts for text in texts_in_context(post)], cache
    )
    results = iter(zip(classifier.decide(scores), scores.round(5).tolist(), strict=True))

    def scored(keys: list[str], row: list[float]) -> Scored:
        chosen = most_specific({Choice(0, key) for key in keys if key in tree.by_key})
        by_key = dict(zip(classifier.keys, row, strict=True))
        return Scored(
            sorted(key for _, key in chosen), {key: by_key.get(key, 0.0) for key in tree.keys}
        )

    return [[scored(*next(results)) for _ in post] for post in posts]
