"""The starters before any training, on real posts unlike their own examples."""

import numpy as np

from annotator.domain.studies.schemes import builtin_scheme, parse_scheme
from annotator.pipelines.learning.classifying import classifier_of, texts_in_context
from benchmarks.corpora import distortions, json_lines, suicide_risk
from benchmarks.starter_intervals import auc, f1, share, with_interval
from inference.classifiers import starter_classifier
from inference.classifiers.task import parent_of, texts_of
from inference.rebuild.corpus import of_abcd
from inference.rebuild.public import reframing_rows, stressor_rows
from inference.screen.statements import CHECKS_FOLDER, LANGUAGES, labelled_posts
from inference.sentences import sentence_spans

PARENTS = ("a", "b", "c", "d")
STRESSORS = ("a.life", "a.social", "a.study_work", "a.symptom")


def columns(model, keys):
    return list(map(model.keys.index, keys))


def beliefs(rows, cache=None):
    """A sentence is inside a span if most of it is. A span takes its sentences' best scores."""
    model = starter_classifier("abcd")
    subtypes = [key for key in model.keys if parent_of(key) == "b"]
    sentences, found = np.empty(len(rows), object), []
    for at, row in enumerate(rows):
        spans, (low, high) = sentence_spans(row["text"]), row["span"] or (0, len(row["text"]))
        texts = texts_in_context([row["text"][start:end] for start, end in spans])
        overlaps = np.array([(min(b, high) - max(a, low)) / (b - a) for a, b in spans])
        inside = np.flatnonzero(overlaps >= min(0.5, overlaps.max()))
        scores = model.predict_proba([texts[one] for one in inside], cache)
        sentences[at] = scores[:, model.keys.index("b")]
        if row["span"]:
            first = np.argsort(-scores[:, columns(model, subtypes)].max(axis=0))[:3]
            found.append(any(subtypes[one] in row["beliefs"] for one in first))

    def by_post(is_marked, scores):
        return auc(np.repeat(is_marked, list(map(len, scores))), np.concatenate(scores))

    return {
        "b_auc": with_interval(by_post, [bool(row["span"]) for row in rows], sentences),
        "subtype_in_first_three": share(found),
    }


def reframing(rows, cache=None):
    model, figures = starter_classifier("abcd"), {}
    for name, parent in (("situation", "a"), ("thought", "b"), ("reframe", "d")):
        scores = model.predict_proba(sorted({row[name] for row in rows}), cache)
        top = scores[:, columns(model, PARENTS)].argmax(axis=1)
        figures[f"{name}_{parent}"] = share(top == PARENTS.index(parent))
    return figures | {"reframe_suggested_b": share(["b" in keys for keys in model.decide(scores)])}


def stressors(model, rows, cache=None):
    scores = model.predict_proba([row["text"] for row in rows], cache)
    best = scores[:, columns(model, STRESSORS)].argmax(axis=1)
    return share([STRESSORS[at] in row["labels"] for at, row in zip(best, rows, strict=True)])


def micro_f1(model, examples, cache=None):
    chosen = model.decide(model.predict_proba(texts_of(examples), cache))
    return with_interval(
        f1, model.task.truth(examples)[0], model.task.matrix(list(map(set, chosen)))
    )


def fictional(posts, cache=None):
    model, figures = starter_classifier("abcd"), {}
    for language in LANGUAGES:
        own = [post for post in posts if post[0].language == language]
        texts = [text for post in own for text in texts_in_context([one.text for one in post])]
        present = model.task.truth([of_abcd(*one) for post in own for one in post])[0]
        chosen = model.task.matrix(list(map(set, model.decide(model.predict_proba(texts, cache)))))
        figures[language] = {
            key: with_interval(f1, present[:, column], chosen[:, column])
            for key, column in zip(PARENTS, columns(model, PARENTS), strict=True)
        }
    return figures


def from_guide():
    """The four kinds of stressor as a user's own scheme, with the built-in guide's wording."""
    document = builtin_scheme("abcd").as_document()
    labels = [label for label in document["labels"] if label["key"] in ("a", *STRESSORS)]
    return classifier_of(None, parse_scheme(document | {"name": "own", "labels": labels}))


def starter(data):
    posts, risk = suicide_risk(data, "test"), starter_classifier("suicide-risk")
    high = risk.predict_proba(texts_of(posts))[:, risk.keys.index("high")]
    return {
        **beliefs(json_lines(data / "beliefs" / "test.jsonl")),
        **reframing(reframing_rows(data, "report")),
        "stressors": stressors(starter_classifier("abcd"), stressor_rows(data, "report")),
        "stressors_from_guide": stressors(from_guide(), stressor_rows(data, "report")),
        "socialcd_micro_f1": micro_f1(starter_classifier("distortions"), distortions(data, "test")),
        "suicide_risk_auc": with_interval(auc, ["high" in post.labels for post in posts], high),
        "fictional_f1": fictional(labelled_posts(CHECKS_FOLDER)),
    }


ROWS = {"starter": starter}
