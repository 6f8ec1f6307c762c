"""Which items to label next."""

import numpy as np

RANDOM_SHARE = 0.1  # Keeps the labelled set from holding only what the model finds odd.
RARITY_WEIGHT = 3.0
REDUNDANCY_WEIGHT = 0.2
DIVERSE_HEAD = 500  # The model is retrained long before a team gets past these.
CANDIDATES = 5000


def queue_order(
    scores: np.ndarray,
    vectors: np.ndarray,
    label_counts: np.ndarray,
    *,
    owners: np.ndarray | None = None,
    random_share: float = RANDOM_SHARE,
    seed: int = 0,
) -> list[int]:
    """Return the items' positions, the most useful first. Leave test items out of the input.

    `scores` and `vectors` (embeddings) have a row for each unit, and `label_counts` says how often
    each column's label has been given so far. Where an item has several sentences, `owners` gives
    each row's item, counting from 0.
    """
    if not len(scores):
        return []
    value = _usefulness(scores, label_counts)
    if owners is not None:
        value = np.bincount(owners, value) / np.maximum(np.bincount(owners), 1)
        summed = np.zeros((len(value), vectors.shape[1]), np.float32)
        np.add.at(summed, owners, vectors)
        vectors = summed
    ranked = iter(_spread_out(value / max(value.max(), 1e-9), vectors))
    random = np.random.default_rng(seed)
    shuffled = iter(random.permutation(len(value)).tolist())
    order: dict[int, None] = {}
    for by_chance in random.random(len(value)) < random_share:
        order[next(item for item in (shuffled if by_chance else ranked) if item not in order)] = (
            None
        )
    return list(order)


def _usefulness(scores: np.ndarray, label_counts: np.ndarray) -> np.ndarray:
    uncertainty = np.minimum(scores, 1 - scores).sum(axis=1)
    rare = scores @ (1 / np.sqrt(1 + label_counts))
    return uncertainty / max(uncertainty.max(), 1e-9) + RARITY_WEIGHT * rare / max(rare.max(), 1e-9)


def _spread_out(value: np.ndarray, vectors: np.ndarray) -> list[int]:
    """Take the best item again and again, marking down those that resemble one already taken."""
    ranked = np.argsort(-value, kind="stable")
    candidates = ranked[:CANDIDATES]
    directions = vectors[candidates] - vectors.mean(axis=0)
    directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-9)
    worth, resemblance = value[candidates], np.zeros(len(candidates))
    head = []
    for _ in range(min(DIVERSE_HEAD, len(candidates))):
        best = np.argmax(worth - REDUNDANCY_WEIGHT * resemblance)
        head.append(int(candidates[best]))
        worth[best] = -np.inf
        resemblance = np.maximum(resemblance, directions @ directions[best])
    return list(dict.fromkeys([*head, *ranked.tolist()]))
