"""The papers' prompt strategies for labelling, and reading the labels back."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from inference.classifiers.task import Example, Task, parent_of
from inference.language_models.requests import (
    DATA_RULE,
    BadReply,
    Request,
    as_data,
    as_reply,
    list_schema,
    plain,
    position,
)

_TASK = "Decide which of the labels below apply to each sentence."
_ROLE = "You are a psychologist trained in cognitive behavioural therapy. Use that expertise."
_SCENE = "The text was posted on social media by one person, who may be in distress."
_HYBRID = f"{_ROLE} {_SCENE} {_TASK}"
_PATHWAY = (
    f"{_ROLE} Trace the writer's cognitive pathway. An activating event (A) prompts a belief (B), "
    "which has emotional or behavioural consequences (C), and which the writer may dispute (D). "
    "First find the part to which each sentence belongs, if any. Then choose its subtype."
)


class Strategy(NamedTuple):
    wording: str  # The part that seniors can edit.
    has_definitions: bool = False
    examples: str = ""  # "random": some for each label. "nearest": those most like the post.


STRATEGIES = {
    "pathway": Strategy(_PATHWAY, has_definitions=True),
    "basic": Strategy(_TASK),
    "role": Strategy(f"{_ROLE} {_TASK}"),
    "scene": Strategy(f"{_SCENE} {_TASK}"),
    "hybrid": Strategy(_HYBRID),
    "knowledge": Strategy(_HYBRID, has_definitions=True),
    "examples": Strategy(_HYBRID, examples="random"),
    "knowledge_examples": Strategy(_HYBRID, has_definitions=True, examples="random"),
    "neighbours": Strategy(_HYBRID, has_definitions=True, examples="nearest"),
}


class Labelled(NamedTuple):
    keys: list[str]
    reason: str


def labelling_request(
    task: Task,
    sentences: Sequence[str],
    *,
    wording: str,
    guide: Mapping[str, str],
    examples: Sequence[Example] = (),
) -> Request:
    """`guide` gives the line that describes each key. The answer is a `Labelled` per sentence."""
    amount = "all the keys that apply, or none" if task.multiple else "exactly one key"
    instructions = [
        wording,
        "Labels:\n" + "\n".join(f"{key}: {guide[key]}" for key in task.keys),
        DATA_RULE,
        'Reply with JSON only: {"sentences": [{"number": 1, "labels": ["key"], "reason": "..."}]}. '
        f"Give every sentence, with {amount}, and a short reason in the language of the post.",
    ]
    messages = [{"role": "system", "content": "\n\n".join(instructions)}]
    if examples:  # Posts too, so they go where data goes.
        messages.append(as_data([example.text.text for example in examples]))
        messages.append(settled_reply([sorted(example.labels) for example in examples]))
    labels = {"type": "array", "items": {"type": "string", "enum": list(task.keys)}}
    fields = {"number": {"type": "integer"}, "labels": labels, "reason": {"type": "string"}}
    return Request(
        [*messages, as_data(sentences)],
        list_schema("sentences", fields),
        most_tokens=min(1000 + 120 * len(sentences), 16_000),
        read=lambda reply: _labelled(reply, task, len(sentences)),
    )


def settled_reply(labels: Sequence[Sequence[str]]) -> dict[str, str]:
    """The reply that the team's own labels would be, for an example or for training."""
    entries = [{"number": at, "labels": keys, "reason": ""} for at, keys in enumerate(labels, 1)]
    return as_reply({"sentences": entries})


def _labelled(reply: Any, task: Task, count: int) -> list[Labelled]:
    found = {}
    for entry in reply["sentences"]:
        if not isinstance(entry["labels"], list):
            raise BadReply("invalid_json")
        keys = set(entry["labels"])
        if not keys <= set(task.keys):
            raise BadReply("unknown_label")
        keys -= set(map(parent_of, keys))
        if not task.multiple and len(keys) != 1:
            raise BadReply("incomplete")
        found[position(entry["number"], count)] = Labelled(
            sorted(keys), plain(entry.get("reason") or "")
        )
    if len(found) < count:
        raise BadReply("incomplete")
    return [found[at] for at in range(count)]
