"""The home: the one folder that holds an installation's database, files and secrets."""

import json
import os
import secrets
from functools import cache
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

SITE_VARIABLES = [
    f"PATHWAYS_{name}" for name in "BROKER_URL URL S3_BUCKET SECRETS SMTP_URL OIDC_ISSUER".split()
]


PATH_VARIABLES = """PATHWAYS_HOME PATHWAYS_CACHE PATHWAYS_SECRETS HF_HOME HF_HUB_CACHE
    XDG_CACHE_HOME XDG_DATA_HOME""".split()
HUB_NAMES_OR_PATHS = [
    f"PATHWAYS_{name}" for name in ("SENTENCE_ENCODER", "NAME_RECOGNISER", "ENTAILMENT_MODEL")
]


def resolve_paths() -> None:
    """Workers run in another folder, where a relative path would name another place."""
    for name in (*PATH_VARIABLES, *HUB_NAMES_OR_PATHS):
        if value := os.environ.get(name):
            path = Path(value).expanduser().absolute()
            if name in PATH_VARIABLES or path.is_dir():
                os.environ[name] = str(path)


@cache
def home() -> Path:
    resolve_paths()
    folder = Path(os.environ.get("PATHWAYS_HOME") or user_data_path("pathways")).resolve()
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


def known_keys() -> list[bytes]:
    """The encryption key, then those that it replaced, the latest first."""
    present = json.loads(secrets_file().read_text())
    return list(map(bytes.fromhex, [present["encryption"], *present.get("replaced", [])[::-1]]))


def keep_key(key: bytes) -> None:
    """Make it the home's key. Earlier ones stay, for the backups that were made with them."""
    keys = known_keys()
    if key != keys[0]:
        replaced = [other.hex() for other in reversed(keys) if other != key]
        present = json.loads(secrets_file().read_text())
        _write(secrets_file(), present | {"encryption": key.hex(), "replaced": replaced})


def _write(path: Path, content: dict[str, object]) -> None:
    draft = path.with_suffix(".new")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        json.dump(content, file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
