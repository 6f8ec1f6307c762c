"""The home: the one folder that holds an installation's database, files and secrets."""

import json
import os
import secrets
from functools import cache
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


@cache
def home() -> Path:
    folder = Path(os.environ.get("PATHWAYS_HOME") or user_data_path("pathways"))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def enter_demo_home() -> None:
    """Give this process and its children a home, database and broker of the demo's own."""
    os.environ.update(PATHWAYS_HOME=str(home() / "demo"), PATHWAYS_DEMO="1")
    for name in ("DATABASE_URL", "PATHWAYS_BROKER_URL", "PATHWAYS_URL"):
        os.environ.pop(name, None)
    home.cache_clear()


@cache
def secret(name: str) -> str:
    """Return one of this home's secrets. They are made at first start, for the owner only."""
    path = home() / "secrets.json"
    with FileLock(home() / "secrets.lock"):
        if not path.exists():
            made = {key: secrets.token_hex(32) for key in ("signing", "encryption", "database")}
            draft = path.with_suffix(".new")
            with os.fdopen(
                os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w"
            ) as file:
                json.dump(made, file)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    return json.loads(path.read_text())[name]
