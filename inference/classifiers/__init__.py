"""Texts in, label scores out. Importing this loads neither torch nor transformers."""

from inference.classifiers.classifier import Classifier, load_classifier
from inference.classifiers.starter import starter_classifier, starter_schemes
from inference.classifiers.task import CurvePoint, Example, Progress, Task, hold_out
from inference.classifiers.training import RECIPES, check_enough_data, train
from inference.encoders.windows import Text

__all__ = [
    "RECIPES",
    "Classifier",
    "CurvePoint",
    "Example",
    "Progress",
    "Task",
    "Text",
    "check_enough_data",
    "hold_out",
    "load_classifier",
    "starter_classifier",
    "starter_schemes",
    "train",
]
