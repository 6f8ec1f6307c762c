"""Sentence embeddings that mean the same in Chinese, English and Spanish."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Protocol

import numpy as np
from tokenizers import Tokenizer

from inference.encoders.adapters import Adapter
from inference.encoders.folding import folded
from inference.encoders.hub import built_once, export, exported_once, pretrained_folder
from inference.encoders.runtime import GRAPH_FILE, TOKENIZER_FILE, Runner
from inference.encoders.windows import Text

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULT_WEIGHTS_DIGEST = "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"
WINDOW_TOKENS = 128  # What that encoder was trained on.
EXPORT_VERSION = 1  # Raise it when the same encoder would give other vectors.
CHUNK = 256


def sentence_encoder() -> str:
    """A hub name or a folder; a folder serves machines that have no network."""
    return os.environ.get("PATHWAYS_SENTENCE_ENCODER") or DEFAULT_ENCODER


def encoder_fingerprint() -> str:
    return sha256(f"{sentence_encoder()} {EXPORT_VERSION}".encode()).hexdigest()[:16]


type Watcher = Callable[[int, int], None]


def unwatched(done: int, total: int) -> None:
    pass


class VectorCache(Protocol):
    def get(self, digests: Sequence[bytes]) -> dict[bytes, bytes]: ...

    def put(self, vectors: dict[bytes, bytes]) -> None: ...


class MemoryCache:
    def __init__(self) -> None:
        self.vectors: dict[bytes, bytes] = {}

    def get(self, digests: Sequence[bytes]) -> dict[bytes, bytes]:
        return {digest: self.vectors[digest] for digest in digests if digest in self.vectors}

    def put(self, vectors: dict[bytes, bytes]) -> None:
        self.vectors |= vectors


def embed(
    texts: Sequence[str],
    cache: VectorCache | None = None,
    progress: Watcher = unwatched,
    *,
    adapter: Adapter | None = None,
) -> np.ndarray:
    """Return a unit vector for each text. They are stored only if a cache is given."""
    if not texts:
        return np.zeros((0, 0), np.float32)
    cache = cache or MemoryCache()
    suffix = adapter.digest[:4] if adapter else b""
    digests = [text_digest(text) + suffix for text in texts]
    vectors = cache.get(digests)
    missing = [
        pair for pair in dict(zip(digests, texts, strict=True)).items() if pair[0] not in vectors
    ]
    for start in range(0, len(missing), CHUNK):
        progress(start, len(missing))
        keys, chunk = zip(*missing[start : start + CHUNK], strict=True)
        fresh = {key: row.tobytes() for key, row in zip(keys, _encode(chunk, adapter), strict=True)}
        # A missing neighbour is an empty text. It is no post's, so no erasure would reach it.
        cache.put({key: fresh[key] for key, text in zip(keys, chunk, strict=True) if text})
        vectors |= fresh
    return np.stack([np.frombuffer(vectors[digest], np.float32) for digest in digests])


def text_digest(text: str) -> bytes:
    return sha256(f"{sentence_encoder()} {EXPORT_VERSION} {text}".encode()).digest()[:16]


def encoder_folder(adapter: Adapter | None = None) -> Path:
    name = f"encoder-{encoder_fingerprint()}"
    if not adapter:
        return exported_once(name, "sentences", sentence_encoder())
    return built_once(
        f"{name}-{adapter.digest.hex()[:16]}",
        lambda folder: export("sentences", _adaptable_encoder(), folder, adapter.path),
    )


def _adaptable_encoder() -> str:
    """An adapter fits the default encoder only. The setting may name a copy of it, or another."""
    name = sentence_encoder()
    for weights in pretrained_folder(name).glob("model.safetensors"):
        with weights.open("rb") as file:
            if file_digest(file, "sha256").hexdigest() == DEFAULT_WEIGHTS_DIGEST:
                return name
    return DEFAULT_ENCODER


def _encode(texts: Sequence[str], adapter: Adapter | None) -> np.ndarray:
    read = [Text(folded(text) if adapter else text) for text in texts]
    sums = np.add.reduceat(*_runner(encoder_folder(adapter)).run(read))
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)


@cache
def _runner(folder: Path) -> Runner:
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
    return Runner(folder / GRAPH_FILE, tokenizer, WINDOW_TOKENS)
