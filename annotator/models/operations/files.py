"""Stored files, in the home or in an S3 bucket, and scratch space on this machine.

A file is written before the row that lists it is committed, and only `remove_unlisted_files`
deletes one. So a listed file is always whole, and a backup never misses one.
"""

import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection
from filelock import FileLock

FILES_LOCK = 7_000_004
FRESH_SECONDS = 10  # A scratch folder this new may not have been locked yet.


class _Movable(File):
    """Django moves such a file into place where it can, and otherwise copies it."""

    def temporary_file_path(self) -> str:
        assert self.file
        return self.file.name


def hold_files() -> None:
    """Keep files from being removed until the present transaction ends."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock_shared(%s)", [FILES_LOCK])


class StoredFile(NamedTuple):
    name: str  # "PROJECT/KIND/…"

    @property
    def listed_as(self) -> str:
        """What a row knows it by: its own name, or its model's folder."""
        return "/".join(self.name.split("/")[:3])

    def put(self, source: Path) -> None:
        """Take a file, or a folder of files. Call in the transaction that lists it."""
        if source.is_dir():
            for file in source.iterdir():
                StoredFile(f"{self.name}/{file.name}").put(file)
            return
        hold_files()
        with source.open("rb") as content:
            os.fsync(content.fileno())
            default_storage.save(self.name, _Movable(content))

    def open(self) -> Any:
        return default_storage.open(self.name)

    def within(self) -> Iterator[StoredFile]:
        with suppress(FileNotFoundError):
            folders, files = default_storage.listdir(self.name)
            prefix = self.name and f"{self.name}/"
            yield from (StoredFile(prefix + name) for name in sorted(files))
            for name in sorted(folders):
                yield from StoredFile(prefix + name).within()

    def local_folder(self) -> Path:
        if isinstance(default_storage, FileSystemStorage):
            return Path(default_storage.path(self.name))
        folder = copies_folder() / Path(self.name).name
        with FileLock(settings.HOME / "copies.lock"):
            if not folder.is_dir():
                with scratch() as draft:
                    (draft / "copy").mkdir()
                    for file in self.within():
                        target = draft / "copy" / Path(file.name).name
                        with file.open() as source, target.open("wb") as copy:
                            shutil.copyfileobj(source, copy)
                    (draft / "copy").rename(folder)
        return folder


def _in_home(name: str) -> Path:
    (folder := settings.HOME / name).mkdir(mode=0o700, exist_ok=True)
    return folder


def copies_folder() -> Path:
    return _in_home("model-copies")


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=_in_home("scratch")) as folder:
        handle = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(handle, fcntl.LOCK_SH)
            yield Path(folder)
        finally:
            os.close(handle)


def clear_abandoned_scratch() -> None:
    """A killed process leaves its folder behind, but not its lock."""
    for folder in _in_home("scratch").iterdir():
        with suppress(BlockingIOError, FileNotFoundError):
            handle = os.open(folder, os.O_RDONLY)
            try:
                if time.time() - os.fstat(handle).st_mtime > FRESH_SECONDS:
                    fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder)
            finally:
                os.close(handle)


@contextmanager
def nameless_file() -> Iterator[Path]:
    """For unmasked text. No folder lists it, so even a killed process leaves nothing."""
    with tempfile.TemporaryFile(dir=settings.HOME) as file:
        yield Path(f"/proc/self/fd/{file.fileno()}")
