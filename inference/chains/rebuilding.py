"""`python -m inference.chains.rebuilding` fits the shipped proposer on the fictional posts.

Each of them is taken as one story, and two of them mixed make a post of two.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from inference.chains.fitting import Example, fit
from inference.chains.links import Post
from inference.chains.proposer import SHIPPED, Proposer
from inference.encoders.embeddings import MemoryCache, VectorCache, embed
from inference.screen.statements import EXAMPLES_FOLDER, labelled_posts

TOPICS = 128
SHRINKAGE = 2
LINK_FEATURES = 7
MIXED_POSTS = 1500
LONG_EVENT_REPEATS = 5
# Chosen by hand on development posts: few fictional ones are long enough to teach when to cut.
CUT_WEIGHTS = np.array([-10.0, 5.0, 2.0, 3.0, 0.0])


class Story(NamedTuple):
    post: Post
    language: str


def fictional_posts() -> list[Story]:
    posts = [
        Story(
            Post(
                [one.text for one in labelled],
                ["".join(sorted({key[0] for key in one.marks})) for one in labelled],
            ),
            labelled[0].language,
        )
        for post in labelled_posts(EXAMPLES_FOLDER)
        if (labelled := [one for one in post if one.marks])
    ]
    return [story for story in posts if len(story.post.sentences) > 1]


def mixed(first: Post, second: Post, chance: random.Random) -> Example:
    """One story after the other, or both events first and then the reactions in either order."""
    lines = [
        (story, text, roots)
        for story, post in enumerate((first, second))
        for text, roots in zip(post.sentences, post.roots, strict=True)
    ]
    if chance.random() < 0.5:
        later = chance.randrange(2)
        lines.sort(key=lambda line: 0 if "a" in line[2] else 1 + (line[0] == later))
    stories, sentences, all_roots = zip(*lines, strict=True)
    chains = [[at for at, own in enumerate(stories) if own == story] for story in (0, 1)]
    return Example(Post(sentences, all_roots), chains)


def mixtures(stories: Sequence[Story]) -> list[Example]:
    chance = random.Random(0)
    by_language: dict[str, list[Post]] = {}
    for post, language in stories:
        if post.having("a").any() and post.having("b").any():
            # Few of them tell an event in several sentences, as real posts do.
            repeats = LONG_EVENT_REPEATS if post.having("a").sum() > 1 else 1
            by_language.setdefault(language, []).extend([post] * repeats)
    pools = chance.choices(list(by_language.values()), k=MIXED_POSTS)
    pairs = (chance.sample(pool, 2) for pool in pools)
    return [mixed(first, second, chance) for first, second in pairs if first != second]


def _unfitted(posts: Sequence[Post], cache: VectorCache) -> Proposer:
    """Find the directions in which one post's sentences are alike, and others' differ."""
    vectors = embed([text for post in posts for text in post.sentences], cache)
    centre, spread = vectors.mean(axis=0), np.cov(vectors.T)
    alike = np.zeros_like(spread)
    for post in posts:
        own = embed(post.sentences, cache) - centre
        alike += (np.outer(own.sum(axis=0), own.sum(axis=0)) - own.T @ own) / (len(own) - 1)
    spread += SHRINKAGE * spread.diagonal().mean() * np.eye(len(spread))
    strengths, directions = eigh(alike / len(vectors), spread)
    projection = directions[:, -TOPICS:] * np.sqrt(strengths[-TOPICS:].clip(0))
    return Proposer(centre, projection, np.zeros(LINK_FEATURES), CUT_WEIGHTS)


def rebuilt(stories: Sequence[Story], cache: VectorCache) -> Proposer:
    posts = [story.post for story in stories]
    # Links are fitted under a projection that has not seen their posts, as in use.
    fitted = fit(_unfitted(posts[::2], cache), mixtures(stories[1::2]), cache, pull=0.1)
    return replace(_unfitted(posts, cache), link_weights=fitted.link_weights)


if __name__ == "__main__":
    rebuilt(fictional_posts(), MemoryCache()).save(SHIPPED)
