"""Sentence embeddings that mean the same in Chinese, English and Spanish."""

import os
import sqlite3
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from inference.encoders.hub import built_once, pretrained_folder
from inference.encoders.runtime import GRAPH_FILE, TOKENIZER_FILE, Runner
from inference.encoders.windows import Text
from inference.errors import EncoderUnavailable

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WINDOW_TOKENS = 128  # What that encoder was trained on.
EXPORT_VERSION = 1  # Raise it when the same encoder would give other vectors.
CHUNK = 256


def sentence_encoder() -> str:
    """A hub name or a folder; a folder serves machines that have no network."""
    return os.environ.get("PATHWAYS_SENTENCE_ENCODER") or DEFAULT_ENCODER


def encoder_fingerprint() -> str:
    return sha256(f"{sentence_encoder()} {EXPORT_VERSION}".encode()).hexdigest()[:16]


def embed(
    texts: Sequence[str],
    cache_folder: Path | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> np.ndarray:
    """Return a unit vector for each text. They are stored only if a folder is given."""
    if not texts:
        return np.zeros((0, 0), np.float32)
    digests = [sha256(text.encode()).digest() for text in texts]
    with closing(_open_store(cache_folder)) as store:
        vectors, missing = {}, {}
        for digest, text in zip(digests, texts, strict=True):
            row = store.execute("SELECT vector FROM vectors WHERE digest = ?", [digest]).fetchone()
            if row:
                vectors[digest] = np.frombuffer(row[0], np.float32)
            else:
                missing[digest] = text
        waiting = list(missing)
        for start in range(0, len(waiting), CHUNK):
            progress(start, len(waiting))
            chunk = waiting[start : start + CHUNK]
            vectors.update(zip(chunk, _encode([missing[digest] for digest in chunk]), strict=True))
            with store:
                store.executemany(
                    "INSERT OR IGNORE INTO vectors VALUES (?, ?)",
                    [(digest, vectors[digest].tobytes()) for digest in chunk],
                )
    return np.stack([vectors[digest] for digest in digests])


def _open_store(folder: Path | None) -> sqlite3.Connection:
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"embeddings-{encoder_fingerprint()}.sqlite" if folder else ":memory:"
    store = sqlite3.connect(path, timeout=60)
    store.execute("CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)")
    return store


def _encode(texts: Sequence[str]) -> np.ndarray:
    folder = built_once(f"encoder-{encoder_fingerprint()}", _export)
    sums = np.add.reduceat(*_runner(folder).run([Text(text) for text in texts]))
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def _export(folder: Path) -> None:
    # Fetch first: with no network, the error should not wait for torch to load.
    source = pretrained_folder(sentence_encoder())
    # In a process of its own, so that whoever serves predictions never holds torch.
    words = [
        sys.executable,
        "-m",
        "inference.encoders.export",
        str(source.resolve()),
        str(folder.resolve()),
    ]
    if subprocess.run(words, cwd=Path(__file__).parents[2], capture_output=True).returncode:
        raise EncoderUnavailable(sentence_encoder(), "its files are not those of a text encoder")


@cache
def _runner(folder: Path) -> Runner:
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
    return Runner(folder / GRAPH_FILE, tokenizer, WINDOW_TOKENS)
