"""Encryption and keyed digests, under the home's key."""

import hashlib
import os
from functools import cache

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.conf import settings

NONCE_BYTES = 12


@cache
def _cipher() -> AESGCM:
    return AESGCM(settings.ENCRYPTION_KEY)


def use_key(key: bytes) -> None:
    settings.ENCRYPTION_KEY = key
    _cipher.cache_clear()
    _keyed_hash.cache_clear()


def encrypt(text: str) -> bytes:
    nonce = os.urandom(NONCE_BYTES)
    return nonce + _cipher().encrypt(nonce, text.encode(), None)


def decrypt(sealed: bytes | memoryview) -> str:
    return _cipher().decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], None).decode()


@cache
def _keyed_hash() -> hashlib.blake2b:
    key = hashlib.blake2b(settings.ENCRYPTION_KEY, person=b"digests").digest()
    return hashlib.blake2b(key=key, digest_size=16)


def keyed_digest(*parts: str) -> bytes:
    """Return 16 bytes that cannot be matched to a guessed text without the key."""
    digest = _keyed_hash().copy()
    digest.update("\0".join(parts).encode())
    return digest.digest()


def pseudonym_of(project_id: object, handle: str) -> str:
    return keyed_digest(str(project_id), "author", handle).hex()[:16]


def cell_digest(project_id: object, value: str) -> str:
    return keyed_digest(str(project_id), "cell", value).hex()[:16]
