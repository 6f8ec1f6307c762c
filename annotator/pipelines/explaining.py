"""What `inference` raises, as people are told it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext_noop

from annotator.domain.errors import Refusal
from inference.errors import BadModelFolder, EncoderUnavailable, TooLittleData

TOO_LITTLE = {
    "examples": gettext_noop(
        "This needs %(needed)s labelled texts in the training split, and there are %(found)s. "
        "Finish more posts first."
    ),
    "variety": gettext_noop("Every training text has the same labels. Label some that differ."),
    "authors": gettext_noop("This needs labelled texts by at least two authors."),
    "validation": gettext_noop(
        "This needs %(needed)s labelled texts for validation, and there are %(found)s."
    ),
}


class NoEncoder(Refusal):
    pass


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except TooLittleData as error:
        raise Refusal(TOO_LITTLE[error.reason], **error.values) from None
    except EncoderUnavailable as error:
        raise NoEncoder(
            gettext_noop(
                "The pretrained model “%(name)s” is not available (%(cause)s). "
                "Connect to the internet once, or name a folder that holds it."
            ),
            name=error.name,
            cause=error.cause,
        ) from None
    except BadModelFolder as error:
        raise Refusal(gettext_noop("The model cannot be used: %(cause)s"), cause=error) from None
