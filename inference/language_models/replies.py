"""Reading what an endpoint sent back. Whatever went wrong gets a name."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import StrEnum, auto
from typing import Any, NamedTuple

from inference.language_models.requests import THOUGHT_TAG


class Quirk(StrEnum):
    """What a reply has shown about a host or its model. Later calls allow for it."""

    NO_SCHEMA = auto()  # The prompt describes the reply's form as well.
    COMPLETION_LIMIT = auto()  # It wants `max_completion_tokens`, which others silently ignore.
    THINKS = auto()


class Usage(NamedTuple):
    tokens_in: int = 0
    tokens_out: int = 0


class Reply(NamedTuple):
    content: str = ""
    failure: str = ""
    usage: Usage | None = Usage()  # None if it may have been billed, with no word of how much.
    quirk: Quirk | None = None
    retry_after: float | None = None
    complaint: str = ""  # The host's own words. They may quote the request, so are never stored.


# Hosts agree on no status for these, so their words decide. The first match counts.
_COMPLAINTS = {
    "no_quota": r"insufficient[_ ](quota|balance|credit)|credit balance|arrearage|billing_hard",
    "refused": r"content[_ ](filter|policy|management)|invalid_prompt|data_?inspection|exists risk",
    "too_long": r"context[_ ](length|size|window)|prompt is too long",
    "cut_off": r"output limit was reached",
}
_STATUSES = {
    401: "bad_key",
    402: "no_quota",
    403: "bad_key",
    404: "no_model",
    405: "no_model",
    413: "too_long",
    429: "rate_limited",
    # A gateway gave up waiting, and the model behind it may have gone on.
    408: "timeout",
    504: "timeout",
    524: "timeout",
}
_BILLED = ("timeout", "cut_off")


def read_completion(body: bytes) -> Reply:
    try:
        document = json.loads(body)
        choice, usage = document["choices"][0], document.get("usage") or {}
        message, ending = choice["message"], choice.get("finish_reason")
        content = _text_of(message.get("content"))
        has_thought = bool(
            message.get("reasoning_content")
            or message.get("reasoning")
            or (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
            or THOUGHT_TAG.search(content)
            or (ending == "length" and "{" not in content)  # Some hosts hide the thinking.
        )
        reply = Reply(usage=_usage_in(usage), quirk=Quirk.THINKS if has_thought else None)
    except ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError:
        return Reply(failure="not_chat", usage=None)
    if message.get("refusal") or ending == "content_filter":
        return reply._replace(failure="refused")
    if ending == "length":
        return reply._replace(failure="cut_off")
    return reply._replace(content=content)


def _text_of(content: Any) -> str:
    if isinstance(content, list):  # Parts, of which the thinking is one.
        return "".join(part["text"] for part in content if part["type"] == "text")
    return str(content or "")


def _usage_in(usage: Any) -> Usage | None:
    sent, received, total = (
        int(usage.get(f"{kind}_tokens") or 0) for kind in ("prompt", "completion", "total")
    )
    received = max(received, total - sent)  # Some count thinking only in the total.
    return Usage(sent, received) if 0 < sent < 10**9 and 0 <= received < 10**9 else None


def read_error(status: int, error: object, retry_after: str) -> Reply:
    complaint, code = _complaint_in(error)
    words = f"{code} {complaint}"
    named = (name for name, pattern in _COMPLAINTS.items() if re.search(pattern, words, re.I))
    general = "redirected" if status < 400 else "rejected" if status < 500 else "server_error"
    failure = next(named, _STATUSES.get(status, general))
    return Reply(
        failure=failure,
        usage=None if failure in _BILLED else Usage(),
        quirk=_quirk_in(words, failure),
        retry_after=_seconds_until(retry_after),
        complaint=complaint,
    )


def _complaint_in(error: object) -> tuple[str, str]:
    """The error's message, and its codes."""
    if not isinstance(error, dict):
        return "", str(error)[:1000]  # Perhaps a whole page, which is not for showing.
    message = error.get("message") or error.get("detail") or ""
    return str(message), " ".join(str(error.get(key)) for key in ("code", "type", "param"))


def _quirk_in(words: str, failure: str) -> Quirk | None:
    if failure == "cut_off":
        return Quirk.THINKS
    if failure == "rejected" and "max_completion_tokens" in words:
        return Quirk.COMPLETION_LIMIT
    if failure == "rejected" and re.search("response_format|json_schema", words):
        return Quirk.NO_SCHEMA
    return None


def _seconds_until(retry_after: str) -> float | None:
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", retry_after):
        return float(retry_after)
    with suppress(ValueError, TypeError):
        return max((parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds(), 0)
    return None
