"""The one kind of error that people are shown."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypedDict

_FLAG_HINT = re.compile(r" ?[(（]--[^)）]*[)）]")


def gettext_noop(message: str) -> str:
    """Mark a message for translation; the doors translate it, since this layer has no Django."""
    return message


class RefusalDocument(TypedDict):
    message: str
    values: dict[str, str | RefusalDocument]


class Refusal(Exception):
    """Something that the user can put right. It names the cause and never quotes a post."""

    def __init__(self, message: str, **values: object) -> None:
        super().__init__(message % values if values else message)
        self.message = message
        self.values = values

    def as_document(self) -> RefusalDocument:
        """Keep message and values apart, so that it can be stored and later put in any language."""
        values = {
            name: value.as_document() if isinstance(value, Refusal) else str(value)
            for name, value in self.values.items()
        }
        return {"message": self.message, "values": values}


def worded(document: Mapping[str, Any], translate: Callable[[str], str]) -> str:
    """For pages, whose readers have a field to fill in and no use for a command's flag."""
    values = {
        name: value if isinstance(value, str) else worded(value, translate)
        for name, value in document["values"].items()
    }
    message = _FLAG_HINT.sub("", translate(document["message"]))
    return message % values if values else message


class Conflict(Refusal):
    """The request was sound, but things have changed since the user last looked."""
