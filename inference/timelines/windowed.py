"""The early-detection paper's way of reading: clean the messages, join them and clip to windows."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from inference.classifiers.network import ExportedNetwork
from inference.encoders.embeddings import VectorCache
from inference.encoders.windows import Text, Window, special_tokens
from inference.timelines.messages import Detector, messages_of

_ESCAPE = re.compile(r"\\u[0-9a-fA-F]{0,4}")
_LINK = re.compile(r"(?:https?://|www\.)\S+")
_HASHTAG = re.compile(r"#(\w+)")
_INNER_CAPITAL = re.compile(r"(?<=[a-zá-ú])(?=[A-ZÁ-Ú])|_")
_REPEAT = re.compile(r"(\D)\1{3,}")


def cleaned(message: str) -> str:
    import emoji

    text = _LINK.sub(" url ", _ESCAPE.sub(" ", message))
    text = _HASHTAG.sub(lambda tag: _INNER_CAPITAL.sub(" ", tag[1]), text)
    text = emoji.replace_emoji(
        _REPEAT.sub(r"\1\1\1", text), lambda _, data: f" {data['en'].strip(':').replace('_', ' ')} "
    )
    return " ".join(text.split())


def message_tokens(tokenizer: Tokenizer, text: Text) -> list[list[int]]:
    return [
        tokenizer.encode(cleaned(message), add_special_tokens=False).ids
        for message in messages_of(text)
    ]


def clipped(tokenizer: Tokenizer, ids: list[int], size: int) -> list[list[int]]:
    opening, closing = special_tokens(tokenizer)
    room = size - len(opening + closing)
    return [opening + ids[at : at + room] + closing or [0] for at in range(0, len(ids) or 1, room)]


class WindowedDetector(Detector):
    """At each round, the mean log-odds of the windows so far."""

    def __init__(self, network: ExportedNetwork) -> None:
        self.network = network

    def curves(self, texts: Sequence[Text], cache: VectorCache | None = None) -> list[np.ndarray]:
        return list(map(self._curve, texts))

    def _curve(self, text: Text) -> np.ndarray:
        runner, curve = self.network.runner, []
        opening, closing = special_tokens(runner.tokenizer)
        room = runner.window_size - len(opening + closing)
        settled: list[float] = []  # A full window never changes, so it is read once.
        rest: list[int] = []
        for ids in message_tokens(runner.tokenizer, text):
            rest += ids
            windows = clipped(runner.tokenizer, rest, runner.window_size)
            odds = [row[0] for row in runner.run_windows([Window(0, ids, ids) for ids in windows])]
            curve.append(np.mean(settled + odds))
            settled, rest = settled + odds[:-1], rest[room * (len(windows) - 1) :]
        return np.array(curve)

    def save(self, folder: Path) -> dict[str, Any]:
        return self.network.save(folder) | {"kind": "windowed"}

    @classmethod
    def load(cls, folder: Path, entry: dict[str, Any]) -> WindowedDetector:
        return cls(ExportedNetwork.load(folder, entry))
