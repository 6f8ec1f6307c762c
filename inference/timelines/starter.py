"""Before anyone has labelled a timeline: the starter's risk for each message, added up."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from inference.classifiers.classifier import Classifier
from inference.classifiers.starter import starter_classifier
from inference.classifiers.task import Task
from inference.encoders.embeddings import VectorCache
from inference.encoders.windows import Text
from inference.timelines.evidence import running_odds
from inference.timelines.messages import Detector, messages_of

STARTER_SCHEME = "suicide-risk-timeline"
DILUTION = 0.7
THRESHOLD = 1.0


class StarterDetector(Detector):
    def curves(self, texts: Sequence[Text], cache: VectorCache | None = None) -> list[np.ndarray]:
        risk = starter_classifier("suicide-risk")
        scores = (risk.predict_proba(messages_of(text), cache) for text in texts)
        highs = (own[:, risk.keys.index("high")].clip(1e-6, 1 - 1e-6) for own in scores)
        return [running_odds(np.log(high / (1 - high)), DILUTION) - THRESHOLD for high in highs]

    def save(self, folder: Path) -> dict[str, Any]:
        raise TypeError("The starter is part of the program, and is never saved.")


@cache
def starter_detector() -> Classifier:
    task = Task(("low", "high"), multiple=False, is_timeline=True)
    return Classifier(task, [(1.0, StarterDetector())])
