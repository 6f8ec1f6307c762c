"""What is wrong with an endpoint is named, blamed on no post, and can be mended."""

from datetime import timedelta

import pytest
from django.db.models import F

from annotator.actions.llm.endpoint import request_due_resumption
from annotator.domain.errors import Refusal
from annotator.models import Endpoint, Job, Prediction
from tests.cast import command, work_off
from tests.chat_server import ChatServer, sound_reply
from tests.pipelines.llm.steps import allows, labels_with

AT_ONCE = {"Retry-After": "0"}
WRONG_KEY = (401, {"error": {"message": "Incorrect API key: wrong-key."}}, {})
NO_QUOTA = (429, {"error": {"code": "insufficient_quota"}}, {})
TROUBLES = {
    "did not accept the key": WRONG_KEY,
    "out of credit": NO_QUOTA,
    "an error of its own": (503, {}, AT_ONCE),
    "which is not followed": (307, {}, {"Location": "/elsewhere"}),
    "does not answer like": (200, {"unexpected": True}, {}),
}


def test_each_trouble_is_named_and_the_work_goes_on_after_a_retry(study, ada, chat_server):
    ada.adds_post(study, "I am a fool.")
    allows(ada, study, chat_server)
    greeting = chat_server.test_reply
    for words, reply in TROUBLES.items():
        chat_server.always(lambda _, reply=reply: reply)
        labels_with(ada, study)
        assert words in ada.reads("dashboard", study)
        assert words in Job.objects.latest("created_at").error_text
        assert not Prediction.objects.exists()

        sent = len(chat_server.requests)
        assert words in ada.posts("llm_state", study).text
        labels_with(ada, study)
        assert len(chat_server.requests) == sent  # Only test questions go meanwhile.
        chat_server.test_reply = greeting
        ada.posts("llm_state", study)

    chat_server.reply = sound_reply
    work_off(models=True)
    assert Prediction.objects.get().failure == "" and Endpoint.objects.get().trouble == ""
    assert {asked["path"] for asked in chat_server.requests} == {"/v1/chat/completions"}


def test_a_passing_trouble_mends_itself(study, ada, chat_server):
    ada.adds_post(study, "I am a fool.")
    allows(ada, study, chat_server)
    chat_server.reply = lambda _: NO_QUOTA
    labels_with(ada, study)
    # Once a job, though it answers test questions: trying again at once would not help.
    assert len(chat_server.requests) == Job.objects.filter(state="failed").count() <= 2

    chat_server.reply = sound_reply
    Job.objects.update(finished_at=F("finished_at") - timedelta(hours=1))
    request_due_resumption()
    work_off(models=True)
    assert Prediction.objects.get().failure == "" and Endpoint.objects.get().trouble == ""


def test_settings_are_tried_when_saved_and_mistakes_replace_nothing(study, ada, chat_server):
    assert "answered a test question" in allows(ada, study, chat_server).text
    key = bytes(Endpoint.objects.get().key)
    for parameters, words in {
        '{"max_tokens": 99999, "n": 9}': "cannot be extra parameters: max_tokens, n",
        "[1]": "one JSON object",
        '{"a": NaN}': "one JSON object",
        '{"a": "\\u0000"}': "one JSON object",
        "{oops": "valid JSON",
    }.items():
        assert words in allows(ada, study, chat_server, parameters=parameters).text

    chat_server.always(lambda _: WRONG_KEY)
    page = allows(ada, study, chat_server, key="wrong-key").text
    assert "Not saved." in page and "Incorrect API key" in page and "wrong-key" not in page
    words = ["allow_llm", "--project", "Study", "--url", chat_server.url, "--model", "other"]
    with pytest.raises(Refusal, match="did not accept the key"):
        command(*words)
    with pytest.raises(Refusal, match="concurrency must be"):
        command(*words, "--concurrency", 0)
    endpoint = Endpoint.objects.get()
    assert (bytes(endpoint.key), endpoint.model, endpoint.parameters) == (key, "tiny", {})

    with ChatServer() as stopped:
        pass
    assert "could not be reached" in allows(ada, study, stopped, key="").text
    endpoint.refresh_from_db()
    assert (endpoint.trouble, endpoint.key) == ("unreachable", None)
