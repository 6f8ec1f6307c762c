"""Stored files, in the home or in an S3 bucket, and scratch space on this machine.

A file is written before the row that lists it is committed, and only `remove_unlisted_files`
deletes one. So a listed file is always whole, and a backup never misses one.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection
from filelock import FileLock

from annotator.formats.folders import clear_abandoned, held_folder

FILES_LOCK = 7_000_004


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


def scratch() -> AbstractContextManager[Path]:
    return held_folder(_in_home("scratch"))


def clear_abandoned_scratch() -> None:
    clear_abandoned(_in_home("scratch"))
