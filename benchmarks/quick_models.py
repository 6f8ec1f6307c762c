"""The `quick` recipe, and choosing what to label."""

import statistics
import time

import numpy as np

from benchmarks.corpora import distortions, suicide_risk, task_for
from benchmarks.homes import scratch_home
from benchmarks.starter_intervals import f1, share, with_interval
from inference.classifiers import Task, train
from inference.classifiers.decisions import micro_f1
from inference.classifiers.linear import fit_heads
from inference.classifiers.ngrams import count_ngrams, tf_idf
from inference.classifiers.recipes.quick import SPREAD
from inference.classifiers.selection import queue_order
from inference.classifiers.task import texts_of
from inference.encoders.embeddings import MemoryCache, embed

STEP = 100


def f1_of(model, test, cache=None):
    present, known = model.task.truth(test)
    chosen = model.decide(model.predict_proba(texts_of(test), cache))
    return micro_f1(present, model.task.matrix(list(map(set, chosen))), known)


def active_learning(data, seeds=range(5), pool=None, test=None):
    """Label in steps of 100, retraining after each, against labelling in random order."""
    pool, test = pool or distortions(data, "train"), test or distortions(data, "test")
    task, figures = task_for("distortions"), {"active_600": [], "random_600": [], "random_1000": []}
    cache = MemoryCache()
    vectors = embed([example.text.text for example in pool], cache)

    def fitted(rows):
        return train("quick", task, [pool[row] for row in rows], cache=cache)

    for seed in seeds:
        order = np.random.default_rng(seed).permutation(len(pool)).tolist()
        for count in (600, 1000):
            figures[f"random_{count}"].append(f1_of(fitted(order[:count]), test, cache))
        done = order[:STEP]
        while len(done) < 600:
            rest = sorted(set(order) - set(done))
            scores = fitted(done).predict_proba([pool[row].text for row in rest], cache)
            counts = task.truth([pool[row] for row in done])[0].sum(axis=0)
            done += [
                rest[at] for at in queue_order(scores, vectors[rest], counts, seed=seed)[:STEP]
            ]
        figures["active_600"].append(f1_of(fitted(done), test, cache))
    return {
        name: [round(statistics.fmean(each), 4), round(statistics.stdev(each), 4)]
        for name, each in figures.items()
    }


def quick(data):
    """Through the commands: SocialCD-3k's F1, then retraining with the embeddings cached."""
    with scratch_home() as pathways:
        for part in ("train", "test"):
            file = data / "weibo" / f"{part}_data_with_header.tsv"
            pathways(
                "import_posts", file, "--project", "cd", "--scheme", "distortions", "--split", part
            )
        first = pathways("train", "--project", "cd", "--promote")
        started = time.monotonic()
        again = pathways("train", "--project", "cd")
        whole = time.monotonic() - started
    return {
        "micro_f1": round(first["test"]["micro_f1"], 4),
        "first_seconds": first["seconds"],
        "retraining_seconds": again["seconds"],
        "command_seconds": round(whole, 1),
    }


def validation_gap(data):
    """Do near-duplicates explain why cross-validation beats the test file? N-grams alone."""
    training, test = suicide_risk(data, "train"), suicide_risk(data, "test")
    texts = [example.text.text for example in training + test]
    truth = np.array(["high" in example.labels for example in training + test])
    # The test file is the sixth fold, and nothing is fitted on it.
    folds = np.append(np.random.default_rng(0).permutation(len(training)) % 5, [5] * len(test))
    counts, chosen = count_ngrams(texts), np.zeros(len(texts), bool)
    used = np.unique(counts.indices)
    directions = tf_idf(counts, used, np.ones(len(used)))
    likeness = (directions @ directions.T).toarray() - np.eye(len(texts))
    has_twin, nothing = likeness[:, folds < 5].max(axis=1) > 0.7, np.zeros((len(texts), 0))
    for fold in range(6):
        rows = np.flatnonzero((folds != fold) & (folds < 5))
        examples, weights = [training[row] for row in rows], np.ones(len(rows))
        fit = fit_heads(Task(("high",)), examples, nothing[rows], SPREAD, weights=weights)
        chosen[folds == fold] = fit.heads.logits_from(texts, nothing)[folds == fold, 0] > 0
    parts = {"folds": folds < 5, "folds_without_twins": (folds < 5) & ~has_twin, "test": folds == 5}
    return {
        name: {"f1": with_interval(f1, truth[part], chosen[part]), "twins": share(has_twin[part])}
        for name, part in parts.items()
    }


ROWS = {"validation-gap": validation_gap, "quick": quick, "active-learning": active_learning}
