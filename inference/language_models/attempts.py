"""What one attempt at a call is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from inference.language_models.replies import Quirk, Reply
from inference.language_models.requests import Request, list_schema

TEST_QUESTION = Request(
    [{"role": "user", "content": 'Reply with JSON only: {"words": [{"word": "hello"}]}'}],
    list_schema("words", {"word": {"type": "string"}}),
    most_tokens=60,
    read=bool,
)


@dataclass(frozen=True)
class Connection:
    """Where calls go, and what goes with each."""

    base_url: str
    model: str
    key: str = field(repr=False)
    parameters: Mapping[str, object]


@dataclass(frozen=True)
class Attempt:
    request: Request
    quirks: frozenset[str]
    thinking_tokens: int
    timeout_seconds: float

    @property
    def most_tokens(self) -> int:
        return self.request.most_tokens + self.thinking_tokens * (Quirk.THINKS in self.quirks)

    @property
    def worst_case(self) -> int:
        return self.request.size + self.most_tokens

    def is_corrected_by(self, reply: Reply) -> bool:
        """Whether it failed for a reason that the next attempt will allow for."""
        return bool(reply.failure and reply.quirk and reply.quirk not in self.quirks)
