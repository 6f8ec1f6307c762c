"""Between studies and classifiers: tasks, examples, and the model in use."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from annotator.domain.choices import Choice, most_specific
from annotator.domain.studies.schemes import RISK_SCHEME, SchemeTree, builtin_scheme
from annotator.formats.timelines import message_texts
from annotator.models import TrainedModel
from inference.classifiers import (
    Classifier,
    Example,
    Task,
    Text,
    load_classifier,
    starter_classifier,
    starter_schemes,
)
from inference.encoders.embeddings import VectorCache
from inference.timelines.messages import joined
from inference.timelines.starter import STARTER_SCHEME, starter_detector

STARTER = "starter"
MAIN_LANGUAGE_SHARE = 0.9


class Units(NamedTuple):
    """One split's labelled units, each with the item that it is from."""

    examples: list[Example]
    places: list[tuple[int, int]]  # (item, unit)


def texts_in_context(sentences: Sequence[str]) -> list[Text]:
    padded = ["", *sentences, ""]
    return [Text(text, padded[at], padded[at + 2]) for at, text in enumerate(sentences)]


def examples_of(row: dict[str, Any]) -> list[Example]:
    texts = texts_in_context([unit["text"] for unit in row["units"]])
    if "messages" in row:
        texts = [joined(message_texts(row))]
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
    if tree.is_timeline or tree.name not in starter_schemes():
        return None
    builtin = builtin_scheme(tree.name)
    is_kin = tree.multiple == builtin.multiple and set(tree.keys) & set(builtin.keys)
    return tree.name if is_kin else None


def has_starter(tree: SchemeTree) -> bool:
    if tree.is_timeline:
        return tree.name == STARTER_SCHEME and tree.keys == starter_detector().keys
    return bool(starter_for(tree))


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
    urgent_key = "high" if starter == RISK_SCHEME and "high" in tree.keys else ""
    return Task(
        tree.keys, tree.multiple, language, starter, descriptions, tree.is_timeline, urgent_key
    )


@lru_cache(maxsize=2)
def _loaded(folder: Path) -> Classifier:
    return load_classifier(folder)


def classifier_of(model: TrainedModel | None, tree: SchemeTree) -> Classifier | None:
    """With no model, the scheme's starter if it has one."""
    if model:
        return _loaded(model.folder)
    if tree.is_timeline:
        return starter_detector() if has_starter(tree) else None
    starter = starter_for(tree)
    return starter_classifier(starter) if starter else None


class Scored(NamedTuple):
    labels: list[str]  # The most specific keys.
    scores: dict[str, float]


def score_posts(
    classifier: Classifier,
    tree: SchemeTree,
    posts: Sequence[Sequence[str]],
    cache: VectorCache | None = None,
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
