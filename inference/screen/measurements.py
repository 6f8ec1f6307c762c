"""What the shipped screen was measured to do. `benchmark screen` writes the file."""

import json
from functools import cache
from typing import NamedTuple

from inference.screen.kinds import Sensitivity
from inference.weights import WEIGHTS_FOLDER

MEASURED_FILE = WEIGHTS_FOLDER / "screen-measured.json"


class Share(NamedTuple):
    """Of `count` texts, the share flagged, with its 95% interval."""

    value: float
    low: float
    high: float
    count: int  # type: ignore[assignment]


class Measurement(NamedTuple):
    language: str
    source: str  # A citation, the same in every language of the interface.
    is_fictional: bool
    recall: Share
    false_alarms: Share | None  # None where the source has no texts known to be free of risk.
    is_held_out: bool = True  # If not, these texts guided the model's design, which flatters it.


@cache
def measurements(sensitivity: Sensitivity = Sensitivity.STANDARD) -> list[Measurement]:
    return [
        Measurement(language, source, is_fictional, Share(*recall), alarms and Share(*alarms), held)
        for language, source, is_fictional, recall, alarms, held in json.loads(
            MEASURED_FILE.read_bytes()
        )[sensitivity]
    ]
