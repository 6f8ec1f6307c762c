"""The one kind of error that people are shown."""


def gettext_noop(message: str) -> str:
    """Mark a message for translation; the doors translate it, since this layer has no Django."""
    return message


class Refusal(Exception):
    """Something that the user can put right. It names the cause and never quotes a post."""

    def __init__(self, message: str, **values: object) -> None:
        super().__init__(message % values if values else message)
        self.message = message
        self.values = values


class Conflict(Refusal):
    """The request was sound, but things have changed since the user last looked."""
