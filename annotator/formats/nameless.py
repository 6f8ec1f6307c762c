"""Files for unmasked text. No folder lists them, so even a killed process leaves nothing."""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def nameless_file(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryFile(dir=folder) as file:
        yield _Descriptor("/dev/fd", str(file.fileno()))


class _Descriptor(Path):
    """Opened by this name, macOS would make all its readers share one position."""

    def open(self, mode: str = "rb", *args: Any, **options: Any) -> Any:
        if mode == "wb":
            return os.fdopen(int(self.name), mode, closefd=False)
        return io.BufferedReader(_Reader(int(self.name)))


class _Reader(io.RawIOBase):
    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._position = descriptor, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, os.fstat(self._descriptor).st_size)[whence]
        if position < 0:
            raise OSError("Before the start of the file")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        count = os.preadv(self._descriptor, [buffer], self._position)
        self._position += count
        return count
