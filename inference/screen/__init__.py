"""The risk screen: does the writer show any sign of suicide or self-harm, and which?"""

from inference.screen.kinds import KINDS, Recency, Sensitivity
from inference.screen.measurements import Measurement, measurements
from inference.screen.model import Screen, Verdict, shipped_screen
from inference.screen.refitting import RatedPost, Refit, refit

__all__ = [
    "KINDS",
    "Measurement",
    "RatedPost",
    "Recency",
    "Refit",
    "Screen",
    "Sensitivity",
    "Verdict",
    "measurements",
    "refit",
    "shipped_screen",
]
