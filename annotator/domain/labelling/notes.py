"""What people type beside their labels."""

from annotator.domain.errors import Refusal, gettext_noop

MAX_NOTE_LENGTH = 2000


def checked_text(text: str) -> str:
    if len(text) > MAX_NOTE_LENGTH or "\0" in text:
        raise Refusal(
            gettext_noop("Write plain text of at most %(most)s characters."), most=MAX_NOTE_LENGTH
        )
    return text.encode(errors="replace").decode().strip()
