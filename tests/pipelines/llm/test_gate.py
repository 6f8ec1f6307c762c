"""Before every attempt: is it allowed, wanted, affordable and fresh?"""

import contextlib

import pytest
from django.db import connection
from django.utils import timezone

from annotator.actions.operations.jobs import send
from annotator.domain.errors import Refusal
from annotator.models import CachedReply, Endpoint, Event, Job, Prediction, Worker
from annotator.models.privacy.freshness import count_redaction
from annotator.pipelines.llm import gate
from annotator.pipelines.operations.running import JobStopped, run_job
from tests.cast import work_off
from tests.chat_server import sentences_in, sound_reply
from tests.pipelines.llm.steps import allows, chooses, labels_with


@pytest.fixture
def job(study, ada, chat_server):
    """Suggestions for six posts, two at a time, about to start."""
    ada.adds_posts(study, *(f"Post {number}." for number in range(6)))
    allows(ada, study, chat_server, concurrency=2)
    Job.objects.all().delete()
    chooses(ada, study, "basic")
    return Job.objects.get(kind="learning.suggest")


def meanwhile(monkeypatch, is_time, act):
    """Act once, while the job waits for its replies."""
    finished, acts = gate.Gate.finished, [act]

    def watched(self):
        if acts and is_time():
            acts.pop()()
        return finished(self)

    monkeypatch.setattr(gate.Gate, "finished", watched)


def runs(job):
    with contextlib.suppress(Refusal, JobStopped):
        run_job(job.pk)
    job.refresh_from_db()
    return job.state


def calls():
    return [event.details for event in Event.objects.filter(verb="llm.called")]


@pytest.mark.parametrize("host", ["hangs", "asks for a retry"])
@pytest.mark.parametrize("stop", ["cancel", "stop sending", "another model", "own suggestions"])
def test_nothing_more_is_sent_after_a_stop(study, ada, job, chat_server, monkeypatch, host, stop):
    chat_server.reply = (
        chat_server.hang if host == "hangs" else lambda _: (503, {}, {"Retry-After": "0"})
    )
    stops = {
        "cancel": lambda: ada.posts("job", study, job.pk),
        "stop sending": lambda: ada.posts("llm", study, forbid=""),
        "another model": lambda: allows(ada, study, chat_server, model="other"),
        "own suggestions": lambda: chooses(ada, study, ""),
    }
    started, start = [], gate.Gate._reserve
    monkeypatch.setattr(
        gate.Gate, "_reserve", lambda *given: started.append(start(*given)) or started[-1]
    )
    meanwhile(
        monkeypatch,
        lambda: len(chat_server.requests) >= 2,
        lambda: (stops[stop](), started.append("stop")),
    )

    assert runs(job) in ("cancelled", "failed")
    assert started[-1] == "stop" and not Prediction.objects.exists()
    assert len(chat_server.requests) <= len(calls()) == started.count(True)
    if host == "hangs":  # Two at once, and both may have been billed.
        assert [call["tokens"] > 1000 for call in calls()] == [True, True]


def test_text_read_before_a_mask_is_not_sent_again(study, job, chat_server, monkeypatch):
    def masks():
        study.project.posts.update(text="Post █.")
        count_redaction(study.project_id)
        chat_server.reply = lambda asked: (
            sound_reply(asked)
            if sentences_in(asked) == ["Post █."]
            else (503, {}, {"Retry-After": "0"})
        )

    Endpoint.objects.update(concurrency=1)
    chat_server.reply = lambda _: (503, {}, {"Retry-After": "0"})
    meanwhile(monkeypatch, lambda: True, masks)
    assert runs(job) == "done"
    assert [sentences_in(asked) for asked in chat_server.requests[1:]] == [["Post █."]] * 6
    assert len(calls()) == 7 and CachedReply.objects.count() == 1


def test_a_hang_shows_as_a_stall_and_its_timeouts_are_billed(
    study, ada, job, chat_server, monkeypatch
):
    monkeypatch.setattr(gate, "STALL_SECONDS", 0)
    monkeypatch.setattr("inference.language_models.client.TEST_SECONDS", 0.1)
    Endpoint.objects.update(timeout_seconds=1)
    chat_server.always(chat_server.hang)
    pages = []
    meanwhile(
        monkeypatch,
        lambda: Endpoint.objects.get().trouble,
        lambda: pages.append(ada.reads("dashboard", study)),
    )

    assert runs(job) == "failed" and "has stalled" in pages[0]
    assert "did not answer in time" in ada.reads("dashboard", study)
    assert [call["outcome"] for call in calls()] == ["timeout"] * 2
    assert Endpoint.objects.get().tokens_used == sum(call["tokens"] for call in calls()) > 2000

    ada.posts("job", study, job.pk, retry="")
    assert runs(job) == "failed" and len(calls()) == 2  # Only an admin's word starts it again.


def test_the_budget_is_hard_and_raising_it_resumes_the_work(study, ada, job, chat_server):
    Endpoint.objects.update(token_budget=3200)
    assert runs(job) == "failed" and "budget is used up" in ada.reads("dashboard", study)
    assert 0 < len(chat_server.requests) < 6 and Endpoint.objects.get().tokens_used <= 3200

    allows(ada, study, chat_server)
    work_off(models=True)
    assert len(chat_server.requests) == Prediction.objects.count() == 6
    assert "budget" not in ada.reads("dashboard", study)


def test_calls_at_once_are_counted_across_workers(study, job, chat_server, monkeypatch):
    most = []
    with contextlib.closing(connection.copy()) as other, other.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext(%s), 0)", [f"calls of {study.project_id}"])
        finished = gate.Gate.finished
        monkeypatch.setattr(
            gate.Gate, "finished", lambda self: most.append(len(self.calls)) or finished(self)
        )
        assert runs(job) == "done" and max(most) == 1


def test_waiting_for_a_host_has_a_queue_of_its_own_and_is_never_done_twice(study, ada, job):
    assert job.queue == "llm"
    Worker.objects.create(queue="llm", machine="here", seen_at=timezone.now())
    Job.objects.update(state="running")
    chooses(ada, study, "basic")
    send(twin := Job.objects.get(state="queued"))
    twin.refresh_from_db()
    assert twin.sent_at is None


def test_retry_after_holds_every_worker_back(study, ada, chat_server, monkeypatch):
    ada.adds_post(study, "I am a fool.")
    allows(ada, study, chat_server)
    chat_server.reply = lambda _: (429, {}, {"Retry-After": "100"})

    def lets_time_pass():
        assert len(chat_server.requests) == 1
        chat_server.reply = sound_reply
        Endpoint.objects.update(next_call_at=timezone.now())

    def is_held():
        return (Endpoint.objects.get().next_call_at - timezone.now()).total_seconds() > 30

    meanwhile(monkeypatch, is_held, lets_time_pass)
    labels_with(ada, study)
    assert (len(chat_server.requests), Prediction.objects.get().failure) == (2, "")
