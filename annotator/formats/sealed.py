"""Encrypted streams of any size. A changed, reordered or shortened stream does not open."""

import os
from collections.abc import Iterable, Iterator
from itertools import count
from typing import IO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

PIECE = 2**20
NONCE, TAG = 12, 16


class Broken(Exception):
    """The stream is damaged, or the key is another."""


def seal(chunks: Iterable[bytes], target: IO[bytes], key: bytes, name: str) -> None:
    """Every piece but the last is full, and each is bound to the stream's name and its place."""
    cipher, numbers, waiting = AESGCM(key), count(), bytearray()

    def write(piece: bytes) -> None:
        nonce = os.urandom(NONCE)
        target.write(nonce + cipher.encrypt(nonce, piece, f"{name} {next(numbers)}".encode()))

    for chunk in chunks:
        waiting += chunk
        while len(waiting) >= PIECE:
            write(bytes(waiting[:PIECE]))
            del waiting[:PIECE]
    write(bytes(waiting))


def unsealed(source: IO[bytes], key: bytes, name: str) -> Iterator[bytes]:
    cipher = AESGCM(key)
    for number in count():
        record = source.read(NONCE + PIECE + TAG)
        try:
            piece = cipher.decrypt(record[:NONCE], record[NONCE:], f"{name} {number}".encode())
        except InvalidTag, ValueError:
            raise Broken from None
        yield piece
        if len(piece) < PIECE:
            return
