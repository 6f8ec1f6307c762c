"""Find the best way to cut a post in two, judge whether that is two stories, and go on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file, save_file

from inference.chains.links import Post, link_features
from inference.encoders.embeddings import VectorCache, embed

SHIPPED = Path(__file__).parent
FILE = "chains.safetensors"
MOST_PROPOSED = 4
MOST_SENTENCES = 200  # The search grows with the cube of this.
PARTNERS = 3
FEWEST_SENTENCES = 4


class Cut(NamedTuple):
    side: np.ndarray  # For each sentence, whether it goes to the second chain.
    features: np.ndarray


@dataclass(frozen=True)
class Proposer:
    centre: np.ndarray
    projection: np.ndarray  # From a sentence's vector to what its post is about.
    link_weights: np.ndarray  # For `link_features`.
    cut_weights: np.ndarray  # For a `Cut`'s features.

    def propose(
        self, posts: Sequence[Post], cache: VectorCache | None = None
    ) -> list[list[list[int]]]:
        """Each post's chains, as positions among its sentences."""
        chains = [[list(range(len(post.sentences)))] for post in posts]
        doubtful = [at for at, post in enumerate(posts) if is_searched(post)]
        features = self.features([posts[at] for at in doubtful], cache)
        for at, own in zip(doubtful, features, strict=True):
            chains[at] = self._chains(posts[at], own)
        return chains

    def features(self, posts: Sequence[Post], cache: VectorCache | None) -> list[np.ndarray]:
        if not posts:
            return []
        vectors = embed([text for post in posts for text in post.sentences], cache)
        topics = vectors
        if vectors.shape[1] == len(self.centre):  # Another encoder's vectors stay as they are.
            topics = (vectors - self.centre) @ self.projection
            topics /= np.linalg.norm(topics, axis=1, keepdims=True)
        ends = np.cumsum([len(post.sentences) for post in posts], dtype=int)[:-1]
        both = np.split(np.hstack([vectors, topics]), ends)
        return [link_features(post, own @ own.T / 2) for post, own in zip(posts, both, strict=True)]

    def _chains(self, post: Post, features: np.ndarray) -> list[list[int]]:
        pending = [np.arange(len(features))]
        chains: list[list[int]] = []
        while pending:
            units = pending.pop(0)
            roots = [post.roots[at] for at in units.tolist()]
            has_room = len(chains) + len(pending) + 1 < MOST_PROPOSED
            own = features[np.ix_(units, units)]
            cut = best_cut(roots, own, self.link_weights) if has_room else None
            if cut and cut.features @ self.cut_weights > 0:
                pending += [units[~cut.side], units[cut.side]]
            else:
                chains.append(units.tolist())
        return sorted(chains)

    def save(self, folder: Path) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        save_file(
            {name: np.ascontiguousarray(own, np.float32) for name, own in arrays.items()},
            folder / FILE,
        )


@cache
def shipped_proposer() -> Proposer:
    return Proposer(**load_file(SHIPPED / FILE))


def proposer_in(folder: Path | None) -> Proposer:
    """A trained model's own, if it has learnt one."""
    if folder and (folder / FILE).exists():
        return Proposer(**load_file(folder / FILE))
    return shipped_proposer()


def is_searched(post: Post) -> bool:
    return post.can_split and len(post.sentences) <= MOST_SENTENCES


def best_cut(roots: Sequence[str], features: np.ndarray, weights: np.ndarray) -> Cut | None:
    """Climb, one sentence at a time, from many starts to the cut with the weakest links across."""
    count = len(roots)
    links = features @ weights * (1 - np.eye(count))
    is_event, is_belief = (np.array([root in own for own in roots]) for root in "ab")
    needs = np.column_stack([is_event, is_belief]).astype(float)

    def flips(sides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The cost of each cut, and of each cut with each one sentence moved."""
        signs = 1 - 2 * sides
        across = ((sides @ links) * (1 - sides)).sum(axis=1)
        held = sides @ needs
        moved = across[:, None] + signs * (signs @ links)
        return (
            cost(across, sides.sum(axis=1), held),
            cost(
                moved, sides.sum(axis=1)[:, None] + signs, held[:, None] + signs[..., None] * needs
            ),
        )

    def cost(across: np.ndarray, size: np.ndarray, held: np.ndarray) -> np.ndarray:
        is_whole = ((held > 0) & (held < needs.sum(axis=0))).all(axis=-1)
        is_whole &= (size > 1) & (size < count - 1)
        return np.where(is_whole, across / np.maximum(size * (count - size), 1), np.inf)

    single = np.eye(count)
    pairs = [
        np.maximum(single[event], single[partner])
        for event in np.flatnonzero(is_event)
        for partner in [at for at in np.argsort(-links[event]) if is_belief[at]][:PARTNERS]
    ]
    sides = np.vstack([np.tri(count), *pairs])
    while True:
        present, moved = flips(sides)
        better = np.flatnonzero(moved.min(axis=1) < present - 1e-9)
        if not len(better):
            break
        best = moved[better].argmin(axis=1)
        sides[better, best] = 1 - sides[better, best]
    if np.isinf(present.min()):
        return None
    side = sides[present.argmin()] > 0
    likeness = features[..., 0]
    across = likeness[np.ix_(side, ~side)].mean()
    within = likeness[(side[:, None] == side) & (single == 0)]
    contrast = within.mean() - across
    # Among many sentences, some cut always looks good.
    brevity = (FEWEST_SENTENCES / count) ** 2
    # Events that are listed first and answered afterwards are more often several stories.
    is_listed = bool(re.fullmatch("a+b[bcd]*", "".join(roots))) and not any(is_event & is_belief)
    return Cut(side, np.array([across, contrast, brevity, brevity * is_listed, 1]))
