"""Getting a batch of answers through the gate: what to try again, and when to give up."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import closing
from typing import Any, NamedTuple

from annotator.actions.llm.endpoint import check_up, resume_work
from annotator.domain.llm import STALLED, TROUBLES, Trouble
from annotator.models import Endpoint, Study, User
from annotator.models.privacy.freshness import Outdated
from annotator.pipelines.llm.cache import cached_answer, keep_reply
from annotator.pipelines.llm.gate import Call, Gate
from annotator.pipelines.operations.running import Watcher
from annotator.queries.llm import allowed_endpoint, connection_of
from inference.language_models.replies import Reply
from inference.language_models.requests import BadReply, Request, answer_in

RETRIED = ("rate_limited", "server_error", "unreachable")
RETRY_SECONDS = (1.0, 2.0, 4.0)  # Unless the host asks for another wait.
LONGEST_RETRY_SECONDS = 120
NEVER_THE_POSTS = ("bad_key", "no_quota", "no_model", "redirected")
# After this many in a row the endpoint is at fault, whatever it says to a test question.
MOST_DEAD_CALLS = 64
MOST_TIMEOUTS = 8  # Fewer, since they are paid for.


class _Turn(NamedTuple):
    at: int
    retries: int = 0


class Asker:
    def __init__(self, study: Study, actor: User | None, progress: Watcher | None = None) -> None:
        self.endpoint = allowed_endpoint(study)
        self.tokens_in = self.tokens_out = 0
        self._actor, self._progress = actor, progress
        self._dead_calls = 0
        self._doubt = ""  # A failure that may be the post's or the endpoint's. Nothing is sent.

    def ask_all(self, requests: Sequence[Request]) -> list[Any]:
        """Return each request's answer, or the name of its failure.

        A failure of the endpoint as a whole is raised as `Trouble`, and blamed on no post.
        """
        from inference.language_models.client import ChatClient  # Slow to load.

        self._requests = requests
        self._answers = [cached_answer(self.endpoint, request) for request in requests]
        self._waiting = deque(_Turn(at) for at, found in enumerate(self._answers) if found is None)
        self._sent: dict[Future[Reply], _Turn] = {}
        if self._waiting:
            with (
                ChatClient.opened(connection_of(self.endpoint)) as client,
                closing(Gate(self.endpoint, client, self._actor)) as gate,
            ):
                has_recovered = self._require_recovery(gate)
                self._work_through(gate)
            # Only now: a host that answers test questions alone would start jobs without end.
            if has_recovered:
                resume_work(self.endpoint.pk)
        return self._answers

    def _require_recovery(self, gate: Gate) -> bool:
        """No post goes to an endpoint in trouble until it has answered a test question.

        Return whether it was in trouble.
        """
        gate.require_permission()
        trouble = gate.endpoint.trouble
        if trouble in ("", STALLED, "budget"):
            return False
        # After time-outs each new try would be paid for, so an admin decides.
        if cause := trouble if trouble == "timeout" else check_up(gate.endpoint).cause:
            gate.stop_for(cause)
        Endpoint.objects.filter(pk=gate.endpoint.pk, trouble=trouble).update(trouble="")
        return True

    def _work_through(self, gate: Gate) -> None:
        try:
            while self._waiting or self._sent:
                if self._progress:
                    total = len(self._requests)
                    self._progress(total - len(self._waiting) - len(self._sent), total)
                self._send_what_may_go(gate)
                for call in gate.finished():
                    self._judge(gate, *self._receive(gate, call))
                if self._doubt and not self._sent:
                    self._settle_doubt(gate)
        except Outdated, Trouble:
            # These have left already. Their replies say what they cost, and may be kept.
            while gate.calls:
                for call in gate.finished():
                    self._receive(gate, call)
            raise

    def _send_what_may_go(self, gate: Gate) -> None:
        while self._waiting and not self._doubt:
            if not (reply := gate.send(self._requests[self._waiting[0].at])):
                return
            self._sent[reply] = self._waiting.popleft()

    def _receive(self, gate: Gate, call: Call) -> tuple[Call, Reply]:
        reply, request = call.reply.result(), call.attempt.request
        answer: Any = reply.failure
        if not answer:
            try:
                answer = answer_in(reply.content, request)
            except BadReply as bad:
                answer = bad.args[0]
        is_sound = not isinstance(answer, str)
        used = gate.settle(call, reply, "answered" if is_sound else answer)
        tokens_out = reply.usage.tokens_out if reply.usage else call.attempt.most_tokens
        self.tokens_in += used - tokens_out
        self.tokens_out += tokens_out
        if is_sound:
            keep_reply(self.endpoint, request, reply.content)
        self._answers[self._sent[call.reply].at] = answer
        return call, reply

    def _judge(self, gate: Gate, call: Call, reply: Reply) -> None:
        turn, failure = self._sent.pop(call.reply), reply.failure
        if call.attempt.is_corrected_by(reply):
            self._waiting.appendleft(turn)
        elif failure not in TROUBLES:
            self._dead_calls, self._doubt = 0, ""
        elif failure in NEVER_THE_POSTS or (reply.retry_after or 0) > LONGEST_RETRY_SECONDS:
            gate.stop_for(failure)
        elif failure in RETRIED and turn.retries < len(RETRY_SECONDS):
            asked = reply.retry_after
            gate.hold(RETRY_SECONDS[turn.retries] if asked is None else asked)
            self._waiting.appendleft(turn._replace(retries=turn.retries + 1))
        else:
            self._dead_calls, self._doubt = self._dead_calls + 1, failure

    def _settle_doubt(self, gate: Gate) -> None:
        """One post that a host chokes on must not stop the rest."""
        if self._dead_calls >= (MOST_TIMEOUTS if self._doubt == "timeout" else MOST_DEAD_CALLS):
            gate.stop_for(self._doubt)
        gate.require_permission()
        if cause := check_up(gate.endpoint).cause:
            gate.stop_for(cause)
        self._doubt = ""
