"""A detector that adds up each message's evidence, so that one telling message can be enough."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file

from inference.classifiers.linear import WEIGHTS_FILE, check_encoder
from inference.encoders.embeddings import VectorCache, embed, sentence_encoder
from inference.encoders.windows import Text
from inference.timelines.messages import Detector, messages_of
from inference.timelines.self_focus import self_focus


def message_features(messages: Sequence[str], vectors: np.ndarray) -> np.ndarray:
    return np.column_stack([self_focus(messages), vectors])


def running_odds(evidence: np.ndarray, dilution: float) -> np.ndarray:
    """A sum would flag everyone who writes enough, and a mean would drown one clear message."""
    return np.logaddexp.accumulate(evidence) - dilution * np.log(np.arange(len(evidence)) + 1)


def alarm_margin(rounds: int, threshold: float, caution: float) -> np.ndarray:
    """An alarm cannot be taken back, so the first rounds ask for more."""
    return threshold + caution / (np.arange(rounds) + 1)


@dataclass(frozen=True)
class EvidenceDetector(Detector):
    weights: np.ndarray
    bias: float
    dilution: float
    threshold: float = 0
    caution: float = 0

    def curve(self, features: np.ndarray) -> np.ndarray:
        odds = running_odds(features @ self.weights + self.bias, self.dilution)
        return odds - alarm_margin(len(odds), self.threshold, self.caution)

    def curves(self, texts: Sequence[Text], cache: VectorCache | None = None) -> list[np.ndarray]:
        """With a cache, only messages that are new go through the encoder."""
        timelines = list(map(messages_of, texts))
        messages = [message for timeline in timelines for message in timeline]
        features = message_features(messages, embed(messages, cache))
        ends = np.cumsum(list(map(len, timelines)))[:-1]
        return list(map(self.curve, np.split(features, ends)))

    def save(self, folder: Path) -> dict[str, Any]:
        save_file({"weights": self.weights}, folder / WEIGHTS_FILE)
        rule = [self.bias, self.dilution, self.threshold, self.caution]
        return {"kind": "evidence", "encoder": sentence_encoder(), "rule": rule}

    @classmethod
    def load(cls, folder: Path, entry: dict[str, Any]) -> EvidenceDetector:
        check_encoder(entry)
        return cls(load_file(folder / WEIGHTS_FILE)["weights"], *map(float, entry["rule"]))
