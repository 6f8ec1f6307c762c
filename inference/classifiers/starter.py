"""Models that work before anyone has labelled anything."""

from functools import cache

from inference.classifiers.classifier import Classifier
from inference.classifiers.decisions import Rule
from inference.classifiers.starter_heads import StarterHeads, shipped_heads
from inference.classifiers.task import Task
from inference.weights import shipped_settings
from inference.weights.keys import SCHEME_KEYS

SURE_CHILD = 0.5


def starter_schemes() -> set[str]:
    return set(SCHEME_KEYS)


def starter_heads(task: Task) -> StarterHeads:
    """A project may have added labels, of which the starter knows nothing, or retired some."""
    assert task.starter
    known = [key if key in SCHEME_KEYS[task.starter] else "" for key in task.keys]
    return shipped_heads().only(known, reads_posts=task.starter == "distortions")


def starter_rule(task: Task) -> Rule:
    return Rule(shipped_settings()["schemes"][task.starter or ""], sure_child=SURE_CHILD)


@cache
def starter_classifier(scheme: str) -> Classifier:
    task = Task(SCHEME_KEYS[scheme], multiple=scheme != "suicide-risk", starter=scheme)
    return Classifier(task, [(1.0, starter_heads(task))], starter_rule(task))
