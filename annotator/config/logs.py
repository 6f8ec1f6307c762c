import json
import logging
import sys
import traceback
from datetime import UTC, datetime


class DiscreetFormatter(logging.Formatter):
    """A line of JSON, or of text for a terminal.

    It gives where an exception arose and its type, never its message, which may quote a post.
    """

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
        }
        if match := getattr(getattr(record, "request", None), "resolver_match", None):
            entry["message"] = f"Failed: {match.route}"  # A path may hold an invitation's token.
        if record.exc_info and record.exc_info[0]:
            entry["exception"] = record.exc_info[0].__name__
            entry["trace"] = "".join(traceback.format_tb(record.exc_info[2]))
        return " ".join(entry.values()) if sys.stderr.isatty() else json.dumps(entry)
