"""The shipped heads over the adapted encoder, and what a project has learnt on top of them."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file, save_file

from inference.classifiers.decisions import sigmoid
from inference.classifiers.linear import LinearHeads
from inference.encoders.adapters import ADAPTER_FILE, Adapter
from inference.encoders.embeddings import VectorCache, Watcher, embed, unwatched
from inference.encoders.folding import folded
from inference.encoders.windows import Text
from inference.sentences import sentences_of
from inference.weights import WEIGHTS_FOLDER, shipped_settings

STARTER_FILE = "starter.safetensors"


class Reading(NamedTuple):
    """A row for each text."""

    vectors: np.ndarray
    logits: np.ndarray


@dataclass(frozen=True)
class StarterHeads:
    """A model that starts from these saves its own copy, so a later release cannot change it."""

    adapter: Adapter
    keys: tuple[str, ...]
    heads: LinearHeads
    # What each key's score in the sentence before, and in the one after, adds to each key.
    context: np.ndarray
    reads_posts: bool = False  # A post has a label if any of its sentences does.
    own: LinearHeads | None = None
    trust: Sequence[float] = (1,)  # For each key, how much of the shipped log-odds is kept.

    def only(self, keys: Sequence[str], *, reads_posts: bool = False) -> StarterHeads:
        """A key that the starter does not know gets log-odds of 0."""
        picks = np.equal.outer(self.keys, keys).astype(np.float32)
        heads = replace(
            self.heads,
            ngram_weights=self.heads.ngram_weights @ picks,
            embedding_weights=self.heads.embedding_weights @ picks,
            bias=self.heads.bias @ picks,
        )
        context = picks.T @ self.context @ picks
        return StarterHeads(self.adapter, tuple(keys), heads, context, reads_posts)

    def read_sentences(
        self, sentences: Sequence[str], cache: VectorCache | None, progress: Watcher = unwatched
    ) -> Reading:
        vectors = embed(sentences, cache, progress, adapter=self.adapter)
        return Reading(vectors, self.heads.logits_from(list(map(folded, sentences)), vectors))

    def read(
        self, texts: Sequence[Text], cache: VectorCache | None = None, progress: Watcher = unwatched
    ) -> Reading:
        """By the shipped heads alone."""
        if self.reads_posts:
            posts = [sentences_of(text.text) or [""] for text in texts]
            vectors, logits = self.read_sentences(list(chain(*posts)), cache, progress)
            starts = np.cumsum([0, *map(len, posts)])[:-1]
            sums = np.add.reduceat(vectors, starts)
            sums /= np.linalg.norm(sums, axis=1, keepdims=True)
            return Reading(sums, np.maximum.reduceat(logits, starts))
        rows = {one: row for row, one in enumerate(dict.fromkeys(chain(*texts)))}
        vectors, logits = self.read_sentences(list(rows), cache, progress)
        own, *neighbours = np.array([[rows[one] for one in text] for text in texts]).T
        scores = sigmoid(logits) * np.array(list(map(bool, rows)))[:, None]
        return Reading(
            vectors[own], logits[own] + (scores[np.array(neighbours)] @ self.context).sum(axis=0)
        )

    def logits(self, texts: Sequence[Text], cache: VectorCache | None = None) -> np.ndarray:
        vectors, logits = self.read(texts, cache)
        if not self.own:
            return logits
        strings = [folded(text.text) for text in texts]
        return logits * self.trust + self.own.logits_from(strings, vectors)

    def save(self, folder: Path) -> dict[str, Any]:
        if self.adapter.path.parent != folder:
            shutil.copyfile(self.adapter.path, folder / ADAPTER_FILE)
        tensors = vars(self.heads) | {
            "ngram_weights": self.heads.ngram_weights.astype(np.float16),
            "context": self.context,
        }
        save_file({k: np.ascontiguousarray(v) for k, v in tensors.items()}, folder / STARTER_FILE)
        return {
            "kind": "starter",
            "keys": self.keys,
            "reads_posts": self.reads_posts,
            "own": self.own and self.own.save(folder),
            "trust": self.trust,
        }

    @classmethod
    def load(cls, folder: Path, entry: dict[str, Any]) -> StarterHeads:
        tensors = load_file(folder / STARTER_FILE)
        context = tensors.pop("context")
        tensors["ngram_weights"] = tensors["ngram_weights"].astype(np.float32)
        return cls(
            Adapter.in_folder(folder),
            tuple(entry["keys"]),
            LinearHeads(**tensors),
            context,
            bool(entry["reads_posts"]),
            entry["own"] and LinearHeads.read(folder),
            tuple(map(float, entry["trust"])),
        )


@cache
def shipped_heads() -> StarterHeads:
    return StarterHeads.load(WEIGHTS_FOLDER, shipped_settings()["heads"])
