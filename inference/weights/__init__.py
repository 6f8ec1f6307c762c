"""The fitted numbers that ship with Pathways. README.md is their model card."""

import json
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypedDict

WEIGHTS_FOLDER = Path(__file__).parent
SETTINGS_FILE = "settings.json"


class Settings(TypedDict):
    heads: dict[str, Any]  # As in a saved model's manifest.
    screen: dict[str, float]  # A threshold for each sensitivity.
    schemes: dict[str, float]  # A threshold for each scheme's starter.


@cache
def shipped_settings() -> Settings:
    return json.loads((WEIGHTS_FOLDER / SETTINGS_FILE).read_bytes())


def weights_digest() -> str:
    """Ties measured figures to the numbers that they were measured on."""
    weights = [file.read_bytes() for file in sorted(WEIGHTS_FOLDER.glob("*.safetensors*"))]
    return sha256(b"".join(weights) + json.dumps(shipped_settings()["screen"]).encode()).hexdigest()
