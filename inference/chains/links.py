"""What speaks for or against two sentences being of one story."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Post(NamedTuple):
    """A post's labelled sentences."""

    sentences: Sequence[str]
    roots: Sequence[str]  # For each, the letters of its labels: "ab".

    def having(self, root: str) -> np.ndarray:
        return np.array([root in roots for roots in self.roots])

    @property
    def can_split(self) -> bool:
        """A chain is proposed only around an event and a belief of its own."""
        return all(self.having(root).sum() >= 2 for root in "ab")


def link_features(post: Post, likeness: np.ndarray) -> np.ndarray:
    """For each two sentences, a row of numbers. The first is how alike they are in meaning."""
    is_event, is_belief = post.having("a"), post.having("b")
    # An episode starts at each event that comes after something else.
    only_event = np.array([roots == "a" for roots in post.roots])
    episode = np.cumsum(is_event & ~np.roll(only_event, 1))
    is_next = np.eye(len(likeness), k=1) + np.eye(len(likeness), k=-1)
    events, beliefs = np.outer(is_event, is_event), np.outer(is_belief, is_belief)
    columns = [
        likeness,
        episode[:, None] == episode,
        events,
        events * is_next,
        beliefs,
        np.outer(~is_event, ~is_event) * is_next * ~beliefs,
        np.ones_like(likeness),
    ]
    return np.stack(columns, axis=-1).astype(float)
