"""An adapter is what fine-tuning changed in the sentence encoder, kept in a few bits a weight."""

from collections.abc import Mapping
from compression import zstd
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load, save

ADAPTER_FILE = "adapter.safetensors.zst"
MOST_BYTES = 2**26
# In standard deviations of a matrix's change. The int8 export rounds more coarsely than this.
STEP = 0.8


class Adapter(NamedTuple):
    path: Path
    digest: bytes

    @classmethod
    def in_folder(cls, folder: Path) -> Adapter:
        path = folder / ADAPTER_FILE
        return cls(path, sha256(path.read_bytes()).digest())


def write_adapter(changes: Mapping[str, np.ndarray], folder: Path) -> Adapter:
    tensors = {}
    for name, change in changes.items():
        step = np.array([max(STEP * np.sqrt(np.mean(change**2)), 1e-9)], np.float32)
        tensors[name] = (change / step).round().clip(-127, 127).astype(np.int8)
        tensors[f"step/{name}"] = step
    (folder / ADAPTER_FILE).write_bytes(zstd.compress(save(tensors), level=1))
    return Adapter.in_folder(folder)


def read_changes(path: Path) -> dict[str, np.ndarray]:
    tensors = load(zstd.ZstdDecompressor().decompress(path.read_bytes(), MOST_BYTES))
    return {
        name: steps * tensors[f"step/{name}"]
        for name, steps in tensors.items()
        if not name.startswith("step/")
    }
