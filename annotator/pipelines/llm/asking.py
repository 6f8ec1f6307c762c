"""Calls to a project's language model: allowed, within budget, paced, cached and audited."""

import json
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import F
from django.utils.translation import gettext_noop

from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.models import CachedReply, Endpoint, Study, User
from annotator.models.privacy.encryption import decrypt, encrypt, keyed_digest
from annotator.pipelines.operations.running import Watcher
from annotator.queries.llm import allowed_endpoint
from inference.language_models.requests import BadReply, Request, answer_in

if TYPE_CHECKING:
    from inference.language_models.client import Reply

CONCURRENT_CALLS = 16
# After this many in a row, the endpoint is at fault and not the posts.
MOST_DEAD_CALLS = 2 * CONCURRENT_CALLS
DEAD = {"unreachable", "bad_key", "timeout", "server_error", "rate_limited", "rejected"}

# Takes the call's worst case from the budget and the next free moment, for all workers at once.
_RESERVE = """
    UPDATE annotator_endpoint SET tokens_used = tokens_used + %(tokens)s,
        next_call_at = greatest(next_call_at, clock_timestamp()) + interval '60 s' / requests_per_minute
    WHERE project_id = %(project)s AND base_url = %(url)s AND tokens_used + %(tokens)s <= token_budget
    RETURNING extract(epoch FROM next_call_at - interval '60 s' / requests_per_minute - clock_timestamp())
"""


class Asker:
    """Threads only make the calls. The database is touched from the caller's thread."""

    def __init__(self, study: Study, actor: User | None, progress: Watcher | None = None) -> None:
        self.endpoint = allowed_endpoint(study)
        self.tokens_in = self.tokens_out = 0
        self._actor = actor
        self._progress = progress
        self._dead_calls = 0

    def ask_all(self, requests: Sequence[Request]) -> list[Any]:
        """Return each request's answer, or the name of its failure."""
        from inference.language_models.client import ChatClient

        endpoint = self.endpoint
        answers: dict[int, Any] = {}
        calls: dict[Future[Reply], int] = {}

        def collect() -> None:
            for call in wait(calls, return_when=FIRST_COMPLETED).done:
                at = calls.pop(call)
                answers[at] = self._settle(requests[at], call.result())

        client = ChatClient(
            endpoint.base_url, endpoint.model, decrypt(endpoint.key) if endpoint.key else ""
        )
        with closing(client), ThreadPoolExecutor(CONCURRENT_CALLS) as pool:
            try:
                for at, request in enumerate(requests):
                    if self._progress:
                        self._progress(len(answers), len(requests))
                    if (
                        cached := self._replies()
                        .filter(request_digest=self._digest(request))
                        .first()
                    ):
                        answers[at] = answer_in(decrypt(cached.content), request)
                        continue
                    while len(calls) >= CONCURRENT_CALLS or not self._reserve(request):
                        if not calls:
                            raise Refusal(
                                gettext_noop(
                                    "The language model’s budget is used up, or its permission has ended. An admin can change both."
                                )
                            )
                        collect()
                    calls[pool.submit(client.ask, request)] = at
            finally:
                while calls:  # What was sent is accounted for, even if the job is stopping.
                    collect()
        return [answers[at] for at in range(len(requests))]

    def _replies(self) -> Any:
        return CachedReply.objects.filter(project=self.endpoint.project_id)

    def _digest(self, request: Request) -> UUID:
        asked = [request.messages, request.schema, request.temperature, request.repeat]
        return UUID(
            bytes=keyed_digest(self.endpoint.base_url, self.endpoint.model, json.dumps(asked))
        )

    def _reserve(self, request: Request) -> bool:
        if self._dead_calls >= MOST_DEAD_CALLS:
            raise Refusal(
                gettext_noop(
                    "%(host)s keeps failing. Check its address, model and key, then try again."
                ),
                host=self.endpoint.host,
            )
        values: dict[str, Any] = {
            "project": self.endpoint.pk,
            "url": self.endpoint.base_url,
            "tokens": _worst_case(request),
        }
        with connection.cursor() as cursor:
            cursor.execute(_RESERVE, values)
            turn = cursor.fetchone()
        if turn:
            time.sleep(max(float(turn[0]), 0))
        return bool(turn)

    @transaction.atomic
    def _settle(self, request: Request, reply: Reply) -> Any:
        failure = answer = reply.failure
        if not failure:
            try:
                answer = answer_in(reply.content, request)
            except BadReply as bad:
                failure = answer = bad.args[0]
            else:
                content = encrypt(reply.content.encode(errors="replace").decode())
                entry = CachedReply(
                    project_id=self.endpoint.pk,
                    request_digest=self._digest(request),
                    content=content,
                )
                CachedReply.objects.bulk_create([entry], ignore_conflicts=True)
        self._dead_calls = self._dead_calls + 1 if failure in DEAD else 0
        self.tokens_in += reply.tokens_in
        self.tokens_out += reply.tokens_out
        used = reply.tokens_in + reply.tokens_out
        # A call that may have been billed, with no word of how much, keeps its whole reserve.
        if used or failure in DEAD - {"timeout"}:
            endpoint = Endpoint.objects.filter(pk=self.endpoint.pk)
            endpoint.update(tokens_used=F("tokens_used") + used - _worst_case(request))
        record(
            "llm.called",
            self.endpoint,
            actor=self._actor,
            project_id=self.endpoint.pk,
            host=self.endpoint.host,
            tokens=used,
            outcome=failure or "answered",
        )
        return answer


def _worst_case(request: Request) -> int:
    return request.size + request.most_tokens
