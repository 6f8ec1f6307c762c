"""The home: the one folder that holds an installation's database, files and secrets."""

import json
import os
import secrets
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_data_path

SITE_VARIABLES = [
    f"PATHWAYS_{name}" for name in "BROKER_URL URL S3_BUCKET SECRETS SMTP_URL OIDC_ISSUER".split()
]


@cache
def home() -> Path:
    folder = Path(os.environ.get("PATHWAYS_HOME") or user_data_path("pathways"))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def enter_demo_home() -> None:
    """Give this process and its children a home, database and broker of the demo's own."""
    os.environ.update(PATHWAYS_HOME=str(home() / "demo"), PATHWAYS_DEMO="1")
    for name in ("DATABASE_URL", *SITE_VARIABLES):
        os.environ.pop(name, None)
    home.cache_clear()


def secrets_file() -> Path:
    """Machines that share a database share this file, or a copy of it."""
    return Path(os.environ.get("PATHWAYS_SECRETS") or home() / "secrets.json")


@cache
def secret(name: str) -> str:
    """Return one of this home's secrets. They are made at first start, for the owner only."""
    path = secrets_file()
    if not path.exists():
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                _write(
                    path,
                    {key: secrets.token_hex(32) for key in ("signing", "encryption", "database")},
                )
    return json.loads(path.read_text())[name]


def adopt_key(key: str) -> None:
    """Take over a backup's key. The one that it replaces may still be needed for other backups."""
    present = json.loads(secrets_file().read_text())
    if key != present["encryption"]:
        replaced = [*present.get("replaced", []), present["encryption"]]
        _write(secrets_file(), present | {"encryption": key, "replaced": replaced})


def _write(path: Path, content: dict[str, Any]) -> None:
    draft = path.with_suffix(".new")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        json.dump(content, file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
