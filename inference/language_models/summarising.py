"""A chat model as a summariser. Each statement must cite its sentences."""

from collections.abc import Callable, Sequence
from typing import Any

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
from inference.summaries.faithfulness.evidence import SentenceIndex
from inference.summaries.interface import Draft, Passage, Statement

WORDING = (
    "You are a psychologist writing a case formulation. Summarise the sentences in one to three "
    "short statements. Say only what they say: a threat, wish or plan is not an act. Keep every "
    "negation, number and person as it is, and add no cause."
)
PARTS = {
    "a": "They describe the activating events.",
    "b": "They describe the writer's beliefs.",
    "c": "They describe the emotional and behavioural consequences.",
    "d": "They describe how the writer disputes those beliefs.",
}
LANGUAGES = {"zh": "Chinese", "en": "English", "es": "Spanish"}
MOST_STATEMENTS = 10

# Each request's answer, or the name of its failure.
AskAll = Callable[[Sequence[Request]], Sequence[Any]]


def summary_request(passage: Passage, wording: str) -> Request:
    instructions = [
        f"{wording} {PARTS.get(passage.part, '')} Write in {LANGUAGES[passage.language]}.",
        DATA_RULE,
        'Reply with JSON only: {"statements": [{"text": "...", "cites": [1]}]}. '
        "`cites` holds the numbers of the sentences on which the statement rests.",
    ]
    fields = {"text": {"type": "string"}, "cites": {"type": "array", "items": {"type": "integer"}}}
    return Request(
        [{"role": "system", "content": "\n\n".join(instructions)}, as_data(passage.sentences)],
        list_schema("statements", fields),
        most_tokens=1000,
        read=lambda reply: _draft(reply, len(passage.sentences)),
    )


def signed_reply(passage: Passage, statements: Sequence[str]) -> dict[str, str]:
    """The reply that a signed summary would be, for training."""
    index = SentenceIndex(passage.sentences, passage.language)
    entries = [
        {"text": text, "cites": [at + 1 for at in sorted(index.evidence(text)) or [0]]}
        for text in statements
    ]
    return as_reply({"statements": entries})


def _draft(reply: Any, count: int) -> Draft:
    statements = [
        Statement(plain(entry["text"]), tuple(sorted({position(n, count) for n in entry["cites"]})))
        for entry in reply["statements"]
    ]
    if not 0 < len(statements) <= MOST_STATEMENTS or not all(
        text and cites for text, cites in statements
    ):
        raise BadReply("incomplete")
    return Draft(statements)


class ChatSummariser:
    def __init__(self, ask_all: AskAll, wording: str) -> None:
        self._ask_all = ask_all
        self._wording = wording

    def summarise(self, passages: Sequence[Passage]) -> list[Draft]:
        answers = self._ask_all([summary_request(passage, self._wording) for passage in passages])
        return [Draft([], answer) if isinstance(answer, str) else answer for answer in answers]
