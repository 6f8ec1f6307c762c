"""Files made for training: PaddleNLP's classification, chat JSON Lines, and plain text."""

from annotator.formats.posts.columns import label_names
from annotator.formats.posts.records import Reading, Record, Row

PADDLE_SPLITS = {"train": "train", "dev": "validation", "test": "test"}


def read_paddle(row: Row, file_stem: str) -> Record:
    text, *columns = row["line"].split("\t")
    # An early layout had a column for each level.
    paths = ["##".join(columns)] if len(columns) > 1 else "".join(columns).split(",")
    names = [path.strip().replace("##", ".") for path in paths if path.strip()]
    return Record(text, split=PADDLE_SPLITS.get(file_stem, "")).label_whole(names)


def is_chat(row: Row) -> bool:
    turns = row.get("messages")
    return isinstance(turns, list) and any(
        isinstance(turn, dict) and "role" in turn for turn in turns
    )


def read_chat(row: Row, reading: Reading) -> Record:
    """The last user turn is the post, and the last assistant turn gives its labels."""
    said = {turn["role"]: turn["content"] for turn in row["messages"]}
    record = Record(said["user"] + "")
    names = label_names(said.get("assistant"), reading)
    return record if names is None else record.label_whole(names)
