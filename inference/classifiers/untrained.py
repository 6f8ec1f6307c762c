"""Suggestions before anything is labelled: from the starter, a scheme's guide, or both."""

import numpy as np

from inference.classifiers.classifier import Classifier
from inference.classifiers.decisions import Rule
from inference.classifiers.linear import Spread, fit_heads
from inference.classifiers.recipes.quick import without_training
from inference.classifiers.starter import SURE_CHILD
from inference.classifiers.task import Example, Task
from inference.encoders.embeddings import embed
from inference.encoders.windows import Text
from inference.screen.statements import EXAMPLES_FOLDER

SPREAD = Spread(embedding=8.0, ngrams=2.0)
THRESHOLD = 0.4
EVERYDAY_WEIGHT = 0.05


def untrained_classifier(task: Task) -> Classifier:
    """Each label is told from the others and, where no label need apply, from everyday talk."""
    if task.starter:
        return without_training(task)
    examples = task.guide_examples()
    weights = [1.0] * len(examples)
    if task.multiple:
        everyday = (EXAMPLES_FOLDER / "everyday.txt").read_text("utf-8").splitlines()
        examples += [Example(Text(text), set()) for text in everyday]
        weights += [EVERYDAY_WEIGHT] * len(everyday)
    vectors = embed([example.text.text for example in examples])
    heads = fit_heads(task, examples, vectors, SPREAD, weights=np.array(weights)).heads
    return Classifier(task, [(1.0, heads)], Rule(THRESHOLD, sure_child=SURE_CHILD))
