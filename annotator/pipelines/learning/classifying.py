"""Between studies and classifiers: tasks, examples, and the model in use."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from annotator.domain.choices import Choice, most_specific
from annotator.domain.studies.schemes import Label, SchemeTree, builtin_scheme
from annotator.formats.datasets.rows import PostRow
from annotator.formats.timelines import message_texts
from annotator.models import Item, TrainedModel
from annotator.queries.posts.conversations import earlier_turns_of
from inference.classifiers import Classifier, Example, Task, Text, load_classifier, starter_schemes
from inference.classifiers.untrained import untrained_classifier
from inference.encoders.embeddings import VectorCache
from inference.timelines.messages import joined
from inference.timelines.starter import STARTER_SCHEME, STARTER_TASK, starter_detector

STARTER = "starter"
MAIN_LANGUAGE_SHARE = 0.9


class Units(NamedTuple):
    """One split's labelled units, each with the item that it is from."""

    examples: list[Example]
    places: list[tuple[int, int]]  # (item, unit)


def texts_in_context(sentences: Sequence[str], earlier_turn: str = "") -> list[Text]:
    padded = [earlier_turn, *sentences, ""]
    return [Text(text, padded[at], padded[at + 2]) for at, text in enumerate(sentences)]


def turns_before(item_ids: Sequence[int]) -> dict[int, str]:
    """For the items that are turns of a conversation. Read now, so that no dataset holds it."""
    turns = Item.objects.filter(pk__in=item_ids, post__conversation__isnull=False)
    items = dict(turns.values_list("post", "pk"))
    earlier = earlier_turns_of(items, most=1) if items else {}
    return {items[post_id]: turn.text for post_id, [turn] in earlier.items()}


def examples_of(row: PostRow, earlier_turn: str = "") -> list[Example]:
    texts = texts_in_context([unit["text"] for unit in row["units"]], earlier_turn)
    if "messages" in row:
        texts = [joined(message_texts(row))]
    # A post with no author stands alone, but its sentences stay together.
    group, unknown = row["author"] or row["text"], frozenset(row["unknown"])
    return [
        Example(text, frozenset(unit["labels"]), unknown, group)
        for text, unit in zip(texts, row["units"], strict=True)
    ]


def split_units(rows: Iterable[PostRow]) -> tuple[dict[str, Units], str]:
    """Return the units by split, and the language if nearly all training posts share one."""
    splits = {name: Units([], []) for name in ("train", "validation", "test")}
    languages: Counter[str] = Counter()
    rows = list(rows)
    earlier = turns_before([row["item"] for row in rows if row.get("conversation")])
    for row in rows:
        examples, places = splits[row["split"]]
        examples += examples_of(row, earlier.get(row["item"], ""))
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
        return tree.name == STARTER_SCHEME and tree.keys == STARTER_TASK.keys
    return bool(starter_for(tree))


def suggests_from_guide(tree: SchemeTree) -> bool:
    """Names alone, as in a scheme made from a file's labels, are too little to go by."""
    described = {label.key.partition(".")[0] for label in tree.labels if _descriptions(label)}
    return not (tree.is_timeline or starter_for(tree)) and len(described) == len(tree.children())


def _examples(label: Label) -> list[str]:
    return list(chain(*label.examples.values()))


def _descriptions(label: Label) -> list[str]:
    texts = list(filter(None, [*label.definition.values(), *_examples(label)]))
    return texts and [*label.name.values(), *texts]


def task_for(tree: SchemeTree, language: str = "") -> Task:
    starter = starter_for(tree)
    covered = set(builtin_scheme(starter).keys if starter else ())
    # The starter's own labels need no describing, except to tell an added one from them.
    descriptions = {
        label.key: _examples(label) if label.key in covered else _descriptions(label)
        for label in (() if covered >= set(tree.keys) else tree.labels)
    }
    return Task(tree.keys, tree.multiple, language, starter, descriptions, tree.is_timeline)


@lru_cache(maxsize=8)
def _untrained(task_as_json: str) -> Classifier:
    keys, *rest = json.loads(task_as_json)
    return untrained_classifier(Task(tuple(keys), *rest))


@lru_cache(maxsize=2)
def _loaded(folder: Path) -> Classifier:
    return load_classifier(folder)


def classifier_of(model: TrainedModel | None, tree: SchemeTree) -> Classifier | None:
    """With no model, the scheme's starter or what its guide teaches."""
    if model:
        return _loaded(model.folder)
    if tree.is_timeline:
        return starter_detector() if has_starter(tree) else None
    if starter_for(tree) or suggests_from_guide(tree):
        return _untrained(json.dumps(astuple(task_for(tree))))
    return None


class Scored(NamedTuple):
    labels: list[str]  # The most specific keys.
    scores: dict[str, float]


def score_posts(
    classifier: Classifier,
    tree: SchemeTree,
    posts: Sequence[Sequence[str]],
    cache: VectorCache | None = None,
    earlier_turns: Sequence[str] = (),
) -> list[list[Scored]]:
    """Score each post's units. A label added since the model was trained scores 0."""
    texts = map(texts_in_context, posts, earlier_turns or [""] * len(posts), strict=True)
    scores = classifier.predict_proba(list(chain(*texts)), cache)
    results = iter(zip(classifier.decide(scores), scores.round(5).tolist(), strict=True))

    def scored(keys: list[str], row: list[float]) -> Scored:
        by_key = dict(zip(classifier.keys, row, strict=True))
        # An answer takes one point of a scale, and never the bare scale.
        best_points = [
            max((point.key for point in tree.children(key)), key=lambda key: by_key.get(key, 0))
            for key in keys
            if key in tree.scales
        ]
        keys = [key for key in keys if key in tree.by_key and key not in tree.points]
        chosen = most_specific({Choice(0, key) for key in keys + best_points})
        return Scored(
            sorted(key for _, key in chosen), {key: by_key.get(key, 0.0) for key in tree.keys}
        )

    return [[scored(*next(results)) for _ in post] for post in posts]
