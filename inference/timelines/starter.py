"""Before anyone has labelled a timeline: the screen's score for each message, added up."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from inference.classifiers.classifier import Classifier
from inference.classifiers.task import Task
from inference.encoders.embeddings import VectorCache
from inference.encoders.windows import Text
from inference.timelines.evidence import SIGNS, running_odds, shipped_reader
from inference.timelines.messages import Detector, messages_of

STARTER_SCHEME = "suicide-risk-timeline"
STARTER_TASK = Task(("low", "high"), multiple=False, is_timeline=True)
DILUTION = 0.7
THRESHOLD = 0.3


class StarterDetector(Detector):
    def curves(self, texts: Sequence[Text], cache: VectorCache | None = None) -> list[np.ndarray]:
        return [self._curve(messages_of(text), cache) for text in texts]

    def _curve(self, messages: list[str], cache: VectorCache | None) -> np.ndarray:
        risk = (
            shipped_reader().read(list(map(Text, messages)), cache).logits[:, SIGNS.index("risk")]
        )
        return running_odds(risk, DILUTION) - THRESHOLD

    def save(self, folder: Path) -> dict[str, Any]:
        raise TypeError("The starter is part of the program, and is never saved.")


@cache
def starter_detector() -> Classifier:
    return Classifier(STARTER_TASK, [(1.0, StarterDetector())])
