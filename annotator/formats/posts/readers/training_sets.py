"""Files made for training: PaddleNLP's classification, and chat JSON Lines."""

from collections.abc import Sequence
from functools import partial

from annotator.domain.studies.schemes import SchemeTree
from annotator.formats.posts.records import Producer, Row

PADDLE_SPLITS = {"train": "train", "dev": "validation", "test": "test"}


def is_paddle(opening: Sequence[str], file_stem: str, tree: SchemeTree | None) -> bool:
    labels = [line.partition("\t")[2] for line in opening if "\t" in line]
    if len(labels) * 2 <= len(opening):
        return False
    is_known = tree and any(tree.key_for(listed.split(",")[0]) for listed in labels)
    return bool(is_known) or file_stem in PADDLE_SPLITS or "##" in "".join(labels)


def paddle(file_stem: str) -> Producer:
    return Producer("PaddleNLP", {}, partial(_flatten_line, split=PADDLE_SPLITS.get(file_stem, "")))


def _flatten_line(row: Row, split: str) -> Row:
    text, *columns = row["text"].split("\t")
    # An early layout had a column for each level.
    paths = ["##".join(columns)] if len(columns) > 1 else "".join(columns).split(",")
    names = [path.strip().replace("##", ".") for path in paths if path.strip()]
    return {"text": text, "labels": names, "split": split}


def is_chat(row: Row) -> bool:
    turns = row.get("messages")
    return isinstance(turns, list) and any(
        isinstance(turn, dict) and "role" in turn for turn in turns
    )


def _flatten_chat(row: Row) -> Row:
    """The last user turn is the post, and the last assistant turn gives its labels."""
    said = {turn["role"]: turn["content"] for turn in row["messages"]}
    return {"text": said["user"], "labels": said.get("assistant")}


CHAT = Producer("Chat", {}, _flatten_chat)
