import logging
import traceback
from typing import Any


class DiscreetFormatter(logging.Formatter):
    """Log where an exception arose and its type, never its message, which may quote a post."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatException(self, ei: Any) -> str:
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + getattr(kind, "__name__", "")
