"""Before anyone has labelled a timeline: each message's risk and self-focus, added up."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from inference.classifiers.classifier import Classifier
from inference.classifiers.starter import triage_starter
from inference.classifiers.task import Task
from inference.encoders.embeddings import VectorCache
from inference.encoders.windows import Text
from inference.timelines.evidence import running_odds
from inference.timelines.messages import Detector, messages_of
from inference.timelines.self_focus import self_focus

STARTER_SCHEME = "suicide-risk-timeline"
DILUTION = 0.7
# Round figures, set by eye on the training file of the C-SSRS timelines.
RISK_WEIGHT, FOCUS_WEIGHTS = 0.3, np.array([20, -20, 0, 0, 0, 1])
MOST_EVIDENCE = -0.5  # For a message with no risk at all.
THRESHOLD = 0.3


class StarterDetector(Detector):
    def curves(self, texts: Sequence[Text], cache: VectorCache | None = None) -> list[np.ndarray]:
        return [self._curve(messages_of(text), cache) for text in texts]

    def _curve(self, messages: list[str], cache: VectorCache | None) -> np.ndarray:
        risk = triage_starter()
        high = risk.predict_proba(messages, cache)[:, risk.keys.index("high")].clip(0.02, 0.98)
        evidence = RISK_WEIGHT * np.log(high / (1 - high)) + self_focus(messages) @ FOCUS_WEIGHTS
        # A short "I…" message is all self, and must not be an alarm.
        return running_odds(np.minimum(evidence, MOST_EVIDENCE + 10 * high), DILUTION) - THRESHOLD

    def save(self, folder: Path) -> dict[str, Any]:
        raise TypeError("The starter is part of the program, and is never saved.")


@cache
def starter_detector() -> Classifier:
    task = Task(("low", "high"), multiple=False, is_timeline=True)
    return Classifier(task, [(1.0, StarterDetector())])
