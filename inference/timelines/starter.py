"""Before anyone has labelled a timeline: each message's risk and self-focus, added up."""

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
from inference.timelines.self_focus import self_focus

STARTER_SCHEME = "suicide-risk-timeline"
STARTER_TASK = Task(("low", "high"), multiple=False, is_timeline=True)
DILUTION = 0.7
# Round figures, chosen on the training file of the C-SSRS timelines.
RISK_WEIGHT, FOCUS_WEIGHTS = 0.3, np.array([20, -20, 0, 0, 0, 0])
MOST_ABOVE_RISK = 4  # A short "I…" message is all self, and must not be an alarm.
THRESHOLD = 0.5


class StarterDetector(Detector):
    def curves(self, texts: Sequence[Text], cache: VectorCache | None = None) -> list[np.ndarray]:
        return [self._curve(messages_of(text), cache) for text in texts]

    def _curve(self, messages: list[str], cache: VectorCache | None) -> np.ndarray:
        signs = shipped_reader().read(list(map(Text, messages)), cache).logits
        risk = signs[:, SIGNS.index("risk")]
        evidence = RISK_WEIGHT * risk + self_focus(messages) @ FOCUS_WEIGHTS
        return running_odds(np.minimum(evidence, risk + MOST_ABOVE_RISK), DILUTION) - THRESHOLD

    def save(self, folder: Path) -> dict[str, Any]:
        raise TypeError("The starter is part of the program, and is never saved.")


@cache
def starter_detector() -> Classifier:
    return Classifier(STARTER_TASK, [(1.0, StarterDetector())])
