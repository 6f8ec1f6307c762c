"""The one way by which post text reaches another host: `Gate.send`, once for each attempt."""

import time
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Greatest, Now
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.domain.llm import STALLED, Trouble
from annotator.models import Endpoint, User
from annotator.models.privacy.freshness import require_fresh
from annotator.pipelines.llm.lines import Lines
from annotator.pipelines.operations.running import JobStopped, current_run
from annotator.queries.llm import connection_of
from inference.language_models.attempts import Attempt
from inference.language_models.replies import Reply
from inference.language_models.requests import Request

if TYPE_CHECKING:
    from inference.language_models.client import ChatClient

WATCH_SECONDS = 0.25  # How soon a cancelled call is hung up on.
STALL_SECONDS = 30.0
PERMISSION_ENDED = gettext_noop("The language model’s permission has ended or changed.")


class Call(NamedTuple):
    reply: Future[Reply]
    attempt: Attempt
    line: int


class Gate:
    """The client's thread only makes the calls. The database is touched from the caller's."""

    def __init__(self, endpoint: Endpoint, client: ChatClient, actor: User | None) -> None:
        self.endpoint = endpoint
        self.calls: dict[Future[Reply], Call] = {}
        self._client, self._actor = client, actor
        self._row = Endpoint.objects.filter(pk=endpoint.pk)
        self._lines = Lines(endpoint.pk)
        self._heard_at = time.monotonic()
        self._is_stalled = False

    def send(self, request: Request) -> Future[Reply] | None:
        """Make one attempt, if everything allows it at this moment. None means: not yet."""
        is_alone = not (self.calls or self._lines.are_in_use())
        self.require_permission()
        require_fresh()
        endpoint = self.endpoint
        attempt = Attempt(
            request, frozenset(endpoint.quirks), endpoint.thinking_tokens, endpoint.timeout_seconds
        )
        # Calls under way may yet give back some of what they have reserved.
        if is_alone and endpoint.tokens_used + attempt.worst_case > endpoint.token_budget:
            self.stop_for("budget")
        if (line := self._lines.take(endpoint.concurrency)) is None:
            return None
        if not self._reserve(attempt.worst_case):
            self._lines.free(line)
            return None
        if not self.calls:
            self._heard_at = time.monotonic()
        call = Call(self._client.start(attempt), attempt, line)
        self.calls[call.reply] = call
        return call.reply

    def require_permission(self) -> None:
        """The job must still be wanted, and this very host, model and key still allowed."""
        if run := current_run.get():
            run.require_wanted()
        endpoint = self._row.first()
        if not endpoint or connection_of(endpoint) != self._client.connection:
            raise Refusal(PERMISSION_ENDED)
        self.endpoint = endpoint

    def _reserve(self, tokens: int) -> bool:
        """Take the worst case from the budget and the next free moment, for all workers at once."""
        free = self._row.filter(
            next_call_at__lte=Now(), tokens_used__lte=F("token_budget") - tokens
        )
        gap = timedelta(minutes=1) / self.endpoint.requests_per_minute
        return bool(free.update(tokens_used=F("tokens_used") + tokens, next_call_at=Now() + gap))

    def hold(self, seconds: float) -> None:
        """Keep every worker from calling for that long."""
        self._row.update(next_call_at=Greatest("next_call_at", Now() + timedelta(seconds=seconds)))

    def stop_for(self, cause: str) -> NoReturn:
        self.require_permission()  # The trouble may be that of settings which have been mended.
        self._row.update(trouble=cause)
        raise Trouble(cause, self.endpoint.host)

    def finished(self) -> list[Call]:
        """Wait a moment for replies, or for the next turn to send. Each must be settled."""
        turn = (self.endpoint.next_call_at - timezone.now()).total_seconds()
        seconds = min(abs(turn), WATCH_SECONDS)
        if not self.calls:
            time.sleep(seconds)
        done = wait(self.calls, seconds, FIRST_COMPLETED).done
        if not done:
            self.require_permission()
            if self.calls and time.monotonic() - self._heard_at > STALL_SECONDS:
                self._show_stall(True)
        return [self.calls[reply] for reply in done]

    def settle(self, call: Call, reply: Reply, outcome: str) -> int:
        """Bill and audit an attempt. With no word of its cost, it keeps its whole reserve."""
        del self.calls[call.reply]
        reserved = call.attempt.worst_case
        used = sum(reply.usage) if reply.usage is not None else reserved
        try:
            with transaction.atomic():
                self._row.update(tokens_used=Greatest(F("tokens_used") + (used - reserved), 0))
                self._learn(reply)
                record(
                    "llm.called",
                    self.endpoint,
                    actor=self._actor,
                    project_id=self.endpoint.pk,
                    host=self.endpoint.host,
                    tokens=used,
                    outcome=outcome,
                )
        finally:
            self._lines.free(call.line)
        if outcome != "timeout":
            self._heard_at = time.monotonic()
            self._show_stall(False)
        return used

    def _learn(self, reply: Reply) -> None:
        if reply.quirk and reply.quirk not in self.endpoint.quirks:
            self.endpoint.quirks = sorted({*self.endpoint.quirks, reply.quirk})
            same = self._row.filter(base_url=self.endpoint.base_url, model=self.endpoint.model)
            same.update(quirks=self.endpoint.quirks)

    def _show_stall(self, is_stalled: bool) -> None:
        if is_stalled == self._is_stalled:
            return
        self._is_stalled = is_stalled
        before, after = ("", STALLED) if is_stalled else (STALLED, "")
        self._row.filter(trouble=before).update(trouble=after)
        if run := current_run.get():
            with suppress(JobStopped):  # The next check raises it.
                run.progress(run.job.done, stage=after or None)

    def close(self) -> None:
        """Hang up on the calls under way. What was sent is accounted for."""
        for reply in self.calls:
            reply.cancel()
        try:
            for call in list(self.calls.values()):
                is_lost = call.reply.cancelled() or call.reply.exception()
                self.settle(call, Reply(usage=None) if is_lost else call.reply.result(), "dropped")
            self._show_stall(False)
        finally:
            self._lines.free_all()
