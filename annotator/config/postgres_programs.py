"""Find PostgreSQL's programs, or install conda-forge's."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock
from platformdirs import site_cache_path, user_cache_path

from annotator.domain.errors import Refusal

OLDEST_MAJOR = 15
MAJOR_TO_INSTALL = 17
USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)


def programs_for(major: int | None) -> Path:
    """Return the folder of programs of that major version, or of any recent one for None."""
    for folder in _installed():
        found = _major_of(folder)
        if found == major or (major is None and found >= OLDEST_MAJOR):
            return folder
    return _download(major or MAJOR_TO_INSTALL)


def _installed() -> Iterator[Path]:
    folders = [folder for place in USUAL_PLACES for folder in Path("/").glob(place)]
    folders.sort(reverse=True)
    if on_path := shutil.which("initdb"):
        folders.append(Path(on_path).resolve().parent)
    return (folder for folder in folders if (folder / "initdb").exists() and _is_usable(folder))


def _is_usable(folder: Path) -> bool:
    """Root's server runs as another user, who must be able to reach the programs."""
    return os.geteuid() != 0 or all(step.stat().st_mode & 0o001 for step in folder.parents)


def _major_of(folder: Path) -> int:
    answer = subprocess.run([folder / "pg_ctl", "--version"], capture_output=True, text=True)
    version = re.search(r"\) (\d+)", answer.stdout)
    return int(version[1]) if version else 0


def _download(major: int) -> Path:
    cache = site_cache_path("pathways") if os.geteuid() == 0 else user_cache_path("pathways")
    prefix = cache / f"postgresql-{major}"
    umask = os.umask(0o022)
    try:
        prefix.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "postgresql.lock"):
            if not (prefix / "complete").exists():
                print(f"Installing PostgreSQL {major} from conda-forge.", file=sys.stderr)
                asyncio.run(_install(major, prefix, cache / "packages"))
                (prefix / "complete").touch()
    finally:
        os.umask(umask)
    return prefix / "bin"


async def _install(major: int, prefix: Path, downloads: Path) -> None:
    import rattler

    try:
        records = await rattler.solve(
            ["conda-forge"],
            [f"postgresql {major}.*"],
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)
    except Exception as error:  # rattler's errors share no base class.
        raise Refusal(
            "PostgreSQL %(major)s could not be downloaded (%(error)s). Connect to the internet "
            "once, install that version yourself, or set DATABASE_URL.",
            major=major,
            error=error,
        ) from error
