"""A timeline travels through the classifier interface as one text, with its messages marked off."""

from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np

from inference.encoders.embeddings import VectorCache
from inference.encoders.windows import Text

BREAK = "\x1e"


def joined(messages: Iterable[str]) -> Text:
    return Text(BREAK.join(message.replace(BREAK, " ") for message in messages))


def messages_of(text: Text) -> list[str]:
    return text.text.split(BREAK)


def first_alarm(curve: Iterable[float]) -> int | None:
    """Return the first round, from 1, whose log-odds are above 0. That decision is final."""
    return next((number for number, odds in enumerate(curve, 1) if odds > 0), None)


class Detector(Protocol):
    """A member of a classifier with two keys, of which the second raises the alarm."""

    def curves(self, texts: Sequence[Text], cache: VectorCache | None = None) -> list[np.ndarray]:
        """Return each timeline's log-odds after each message."""

    def logits(self, texts: Sequence[Text], cache: VectorCache | None = None) -> np.ndarray:
        highest = np.array([curve.max() for curve in self.curves(texts, cache)])
        return np.column_stack([-highest, highest])
