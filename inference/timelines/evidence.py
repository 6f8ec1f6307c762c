"""A detector that adds up each message's evidence, so that one telling message can be enough."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file

from inference.classifiers.linear import WEIGHTS_FILE, check_encoder
from inference.classifiers.starter_heads import StarterHeads, shipped_heads
from inference.encoders.embeddings import VectorCache, Watcher, embed, sentence_encoder, unwatched
from inference.encoders.windows import Text
from inference.timelines.messages import Detector, messages_of
from inference.timelines.self_focus import self_focus

SIGNS = ("risk", "despair", "high", "a", "b", "c", "d")


@cache
def shipped_reader() -> StarterHeads:
    return shipped_heads().only(SIGNS, reads_posts=True)


def message_features(
    messages: Sequence[str],
    reader: StarterHeads | None,
    cache: VectorCache | None = None,
    progress: Watcher = unwatched,
) -> np.ndarray:
    """Self-focus, the strongest of each sign among a message's sentences, and its embedding.

    Models of the first release have no reader, and use the plain encoder.
    """
    if not reader:
        return np.column_stack([self_focus(messages), embed(messages, cache)])
    vectors, signs = reader.read(list(map(Text, messages)), cache, progress)
    return np.column_stack([self_focus(messages), signs, vectors])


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
    reader: StarterHeads | None = None

    def curve(self, features: np.ndarray) -> np.ndarray:
        odds = running_odds(features @ self.weights + self.bias, self.dilution)
        return odds - alarm_margin(len(odds), self.threshold, self.caution)

    def curves(self, texts: Sequence[Text], cache: VectorCache | None = None) -> list[np.ndarray]:
        """With a cache, only messages that are new go through the encoder."""
        timelines = list(map(messages_of, texts))
        messages = [message for timeline in timelines for message in timeline]
        features = message_features(messages, self.reader, cache)
        ends = np.cumsum(list(map(len, timelines)))[:-1]
        return list(map(self.curve, np.split(features, ends)))

    def save(self, folder: Path) -> dict[str, Any]:
        save_file({"weights": self.weights}, folder / WEIGHTS_FILE)
        rule = [self.bias, self.dilution, self.threshold, self.caution]
        reader = self.reader and self.reader.save(folder)
        return {"kind": "evidence", "encoder": sentence_encoder(), "rule": rule, "reader": reader}

    @classmethod
    def load(cls, folder: Path, entry: dict[str, Any]) -> EvidenceDetector:
        if reader := entry.get("reader"):
            reader = StarterHeads.load(folder, reader)
        else:
            check_encoder(entry)
        bias, dilution, threshold, caution = map(float, entry["rule"])
        weights = load_file(folder / WEIGHTS_FILE)["weights"]
        return cls(weights, bias, dilution, threshold, caution, reader)
