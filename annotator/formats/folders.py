"""Temporary folders that a later process clears away if their owner was killed."""

import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

FRESH_SECONDS = 10  # An empty folder this new may not have been locked yet.


@contextmanager
def held_folder(parent: Path, prefix: str = "") -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=parent, prefix=prefix) as folder:
        handle = os.open(folder, os.O_RDONLY)
        try:
            with suppress(OSError):  # A network drive may have no locks. Nothing is cleared there.
                fcntl.flock(handle, fcntl.LOCK_SH)
            yield Path(folder)
        finally:
            os.close(handle)


def clear_abandoned(parent: Path, prefix: str = "") -> None:
    """A killed process leaves its folder behind, but not its lock."""
    for folder in parent.glob(f"{prefix}*/"):
        with suppress(OSError):
            handle = os.open(folder, os.O_RDONLY)
            try:
                if any(folder.iterdir()) or time.time() - os.fstat(handle).st_mtime > FRESH_SECONDS:
                    fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder)
            finally:
                os.close(handle)
