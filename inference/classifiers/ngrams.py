"""Character n-grams as hashed counts. A saved model holds the hashes, not pieces of posts."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from scipy import sparse

BUCKETS = 2**20
FIRST_WIDE_CHARACTER = 0x2E80
# A Chinese character or emoji counts as two letters: one or two of those, or two to five letters.
NARROWEST, WIDEST = 2, 5
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def count_ngrams(texts: Sequence[str]) -> sparse.csr_array:
    """Hash every n-gram of all the texts at once, a length at a time."""
    tidy = [f" {' '.join(unicodedata.normalize('NFKC', text).lower().split())} " for text in texts]
    codes = np.frombuffer("".join(tidy).encode("utf-32-le"), np.uint32)
    rows = np.repeat(np.arange(len(tidy), dtype=np.int32), [len(text) for text in tidy])
    hashes, widths = np.zeros(len(codes), np.uint64), np.zeros(len(codes), np.uint8)
    counts = sparse.csr_array((len(texts), BUCKETS), dtype=np.float32)
    for offset in range(WIDEST):
        last = codes[offset:]
        hashes = (hashes[: len(last)] + last) * MULTIPLIER
        widths = widths[: len(last)] + 1 + (last >= FIRST_WIDE_CHARACTER)
        kept = (rows[: len(last)] == rows[offset:]) & (widths >= NARROWEST) & (widths <= WIDEST)
        columns = (hashes[kept] >> np.uint64(44)).astype(np.int32)
        ones = np.ones(len(columns), np.float32)
        counts += sparse.csr_array((ones, (rows[offset:][kept], columns)), shape=counts.shape)
    return counts


def tf_idf(counts: sparse.csr_array, columns: np.ndarray, idf: np.ndarray) -> sparse.csr_array:
    weighted = counts[:, columns]
    weighted.data = (1 + np.log(weighted.data)) * idf[weighted.indices]
    lengths = np.sqrt((weighted**2).sum(axis=1))
    weighted.data /= np.repeat(lengths, np.diff(weighted.indptr))
    return weighted


def vocabulary(counts: sparse.csr_array, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the commonest columns among those that two texts share, and their IDF."""
    texts_with = np.bincount(counts.indices, minlength=BUCKETS)
    shared = np.flatnonzero(texts_with >= 2)
    columns = np.sort(shared[np.argsort(-texts_with[shared], kind="stable")[:most]])
    idf = 1 + np.log((1 + counts.shape[0]) / (1 + texts_with[columns]))
    return columns, idf.astype(np.float32)
