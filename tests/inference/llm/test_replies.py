import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.classifiers import Task
from inference.language_models.labelling import labelling_request
from inference.language_models.replies import Quirk, Usage, read_completion, read_error
from inference.language_models.requests import BadReply, answer_in
from tests.chat_server import completion

REQUEST = labelling_request(
    Task(("a", "b"), multiple=True), ["One."], wording="", guide={"a": "A", "b": "B"}
)


def labelled(key="b", number=1, reason=""):
    return json.dumps({"sentences": [{"number": number, "labels": [key], "reason": reason}]})


def outcome(body):
    reply = read_completion(json.dumps(body).encode())
    try:
        return reply.failure or answer_in(reply.content, REQUEST)[0].keys
    except BadReply as bad:
        return bad.args[0]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (completion(f"Here:\n```json\n{labelled()}\n```"), ["b"]),
        (completion(f"<think>{labelled('a')}</think>{labelled()}"), ["b"]),
        (completion(f"{labelled('a')} No.</think>{labelled()}"), ["b"]),
        (completion(f"[THINK]{labelled('a')}[/THINK]{labelled()}"), ["b"]),
        (completion(labelled(reason="They wrote <think>.")), ["b"]),
        (completion(f"<think>{labelled('a')}"), "cut_off"),
        (completion(f"<think>{labelled('a')}</think>Sorry, I cannot help."), "refused"),
        (completion(None, refusal="No."), "refused"),
        (completion("", "content_filter"), "refused"),
        (completion('{"sentences": [{"num', "length"), "cut_off"),
        (completion('{"sentences": oops}'), "invalid_json"),
        (completion(labelled("sadness")), "unknown_label"),
        (completion(labelled(number=7)), "absent_sentence"),
        (completion({"sentences": []}), "incomplete"),
    ],
)
def test_a_reply_gives_its_answer_or_a_named_failure_and_never_a_draft(reply, expected):
    assert outcome(reply[1]) == expected


@pytest.mark.parametrize(
    ("status", "error", "failure", "quirk"),
    [
        (429, {"code": "insufficient_quota"}, "no_quota", None),
        (429, {"code": "rate_limit_exceeded"}, "rate_limited", None),
        (400, {"code": "content_policy_violation"}, "refused", None),
        (400, {"type": "exceed_context_size_error"}, "too_long", None),
        (400, {"param": "response_format"}, "rejected", Quirk.NO_SCHEMA),
        (404, {"code": "model_not_found"}, "no_model", None),
        (504, "<html>Gateway Time-out</html>", "timeout", None),
    ],
)
def test_errors_are_told_apart(status, error, failure, quirk):
    reply = read_error(status, error, "")
    assert (reply.failure, reply.quirk) == (failure, quirk)
    assert (reply.usage is None) == (failure == "timeout")


def test_thinking_that_is_counted_only_in_the_total_is_billed():
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 100}
    body = completion("{}")[1] | {"usage": usage}
    assert read_completion(json.dumps(body).encode()).usage == Usage(10, 90)


NAMES = "message content usage prompt_tokens total_tokens finish_reason type text code".split()
DOCUMENTS = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=3)
    ),
    max_leaves=6,
)


@given(DOCUMENTS, DOCUMENTS, st.text(max_size=8))
def test_whatever_a_host_sends_has_a_name(content, usage, retry_after):
    assert isinstance(
        outcome({"choices": [{"message": {"content": content}}], "usage": usage}), str
    )
    assert read_error(400, content, retry_after).failure
