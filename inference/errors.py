"""What can go wrong in classification that a person can put right. No message quotes a text."""


class EncoderUnavailable(Exception):
    """The pretrained encoder is not on this machine and could not be fetched or used."""

    def __init__(self, name: str, cause: str = "it could not be downloaded") -> None:
        super().__init__(f"The model “{name}” is not available: {cause}.")
        self.name = name
        self.cause = cause


class TooLittleData(Exception):
    """`reason` is a key of MESSAGES and `values` fill its blanks, so a page can translate it."""

    MESSAGES = {
        "examples": "This recipe needs %(needed)s labelled texts for training and has %(found)s.",
        "variety": "Every training text has the same labels. Label some that differ.",
        "authors": "This check needs labelled texts by at least two authors.",
        "validation": "Validation needs %(needed)s labelled texts and has %(found)s.",
    }

    def __init__(self, reason: str, **values: int) -> None:
        super().__init__(self.MESSAGES[reason] % values)
        self.reason = reason
        self.values = values


class BadModelFolder(Exception):
    """The folder is not a model that Pathways saved, or is damaged."""
