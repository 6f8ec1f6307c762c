"""One attempt at a call to an endpoint. Nothing here tries again: the caller decides each time."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self, override
from urllib.parse import urlsplit

import anyio
import httpx2
import openai
from anyio.from_thread import BlockingPortal, start_blocking_portal

from inference.language_models.attempts import TEST_QUESTION, Attempt, Connection
from inference.language_models.replies import Quirk, Reply, Usage, read_completion, read_error

CONNECT_SECONDS = 10
LOOPBACK = ("127.0.0.1", "localhost", "::1")
_NEVER_CONNECTED = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)
TEST_SECONDS = 15.0


class _OwnHeadersOnly(openai.AsyncOpenAI):
    """The client would add what OPENAI_* variables name, whatever the host."""

    @property
    @override
    def default_headers(self) -> dict[str, str | openai.Omit]:
        return {"Accept": "application/json", "Content-Type": "application/json"}


@dataclass(frozen=True)
class ChatClient:
    connection: Connection
    _client: openai.AsyncOpenAI
    _portal: BlockingPortal

    @classmethod
    @contextmanager
    def opened(cls, connection: Connection) -> Iterator[Self]:
        address = urlsplit(connection.base_url)
        client = _OwnHeadersOnly(
            base_url=connection.base_url,
            # Left out, each of these would be taken from the environment.
            api_key=connection.key or "none",
            admin_api_key="",
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            http_client=openai.DefaultAsyncHttpxClient(
                follow_redirects=False,  # That would carry posts to a host that nobody allowed.
                # A proxy may carry only what it cannot read.
                trust_env=address.scheme == "https" and address.hostname not in LOOPBACK,
            ),
        )
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
            yield cls(connection, client, portal)

    def start(self, attempt: Attempt) -> Future[Reply]:
        """Cancelling the future hangs up."""
        return self._portal.start_task_soon(self._call, attempt)

    async def _call(self, attempt: Attempt) -> Reply:
        try:
            with anyio.fail_after(attempt.timeout_seconds):  # In all, however slowly it trickles.
                response = await self._client.post(
                    "/chat/completions", body=self._body(attempt), cast_to=httpx2.Response
                )
        except TimeoutError:
            return Reply(failure="timeout", usage=None)
        except openai.APIConnectionError as error:
            is_unsent = isinstance(error.__cause__, _NEVER_CONNECTED)
            return Reply(failure="unreachable", usage=Usage() if is_unsent else None)
        except openai.APIStatusError as error:
            retry_after = error.response.headers.get("Retry-After", "")
            return read_error(error.status_code, error.body, retry_after)
        return read_completion(response.content)

    def _body(self, attempt: Attempt) -> dict[str, object]:
        request, connection = attempt.request, self.connection
        is_openai = urlsplit(connection.base_url).hostname == "api.openai.com"
        has_new_name = is_openai or Quirk.COMPLETION_LIMIT in attempt.quirks
        body = {
            **connection.parameters,
            "model": connection.model,
            "messages": request.messages,
            "max_completion_tokens" if has_new_name else "max_tokens": attempt.most_tokens,
        }
        if is_openai:
            body["store"] = False
        if Quirk.NO_SCHEMA not in attempt.quirks:
            schema = {"name": "reply", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        if request.temperature is not None:  # Reasoning models reject any.
            body["temperature"] = request.temperature
        return body


def try_connection(connection: Connection) -> tuple[Reply, frozenset[str]]:
    """Ask a question that holds no post. Return the reply, and the quirks that showed."""
    attempt = Attempt(TEST_QUESTION, frozenset(), thinking_tokens=0, timeout_seconds=TEST_SECONDS)
    with ChatClient.opened(connection) as client:
        while True:
            reply = client.start(attempt).result()
            quirks = attempt.quirks | {reply.quirk} if reply.quirk else attempt.quirks
            if reply.failure == "cut_off" or not attempt.is_corrected_by(reply):
                return reply, quirks
            attempt = replace(attempt, quirks=quirks)
