"""One call to an endpoint. Whatever goes wrong comes back as a named failure."""

from typing import Any, NamedTuple
from urllib.parse import urlsplit

import openai

from inference.language_models.requests import Request

TIMEOUT_SECONDS = 120.0
RETRIES = 3  # The client waits as Retry-After asks, or else backs off.
LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Reply(NamedTuple):
    content: str = ""
    failure: str = ""
    tokens_in: int = 0
    tokens_out: int = 0


class ChatClient:
    def __init__(self, base_url: str, model: str, key: str) -> None:
        host = urlsplit(base_url).hostname
        self._model = model
        self._is_openai = host == "api.openai.com"
        self._takes_schema = True
        self._client = openai.OpenAI(
            base_url=base_url,
            # Left out, each of these would be taken from the environment and sent to this host.
            api_key=key or "none",
            organization="",
            project="",
            timeout=TIMEOUT_SECONDS,
            max_retries=RETRIES,
            # A redirect would carry posts to a host that nobody allowed.
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=host not in LOOPBACK
            ),
        )

    def ask(self, request: Request) -> Reply:
        takes_schema = self._takes_schema
        try:
            completion = self._client.chat.completions.create(
                **self._options(request, takes_schema)
            )
        except openai.APITimeoutError:
            return Reply(failure="timeout")
        except openai.APIConnectionError:
            return Reply(failure="unreachable")
        except openai.APIStatusError as error:
            if (
                takes_schema
                and error.status_code in (400, 422)
                and "response_format" in error.message
            ):
                self._takes_schema = False  # The prompt describes the format as well.
                return self.ask(request)
            return Reply(failure=_status_failure(error))
        except openai.APIError, ValueError:
            return Reply(failure="invalid_json")
        try:
            return _reply(completion)
        except AttributeError, LookupError, TypeError, ValueError:
            return Reply(failure="invalid_json")

    def close(self) -> None:
        self._client.close()

    def _options(self, request: Request, takes_schema: bool) -> dict[str, Any]:
        options: dict[str, Any] = {"model": self._model, "messages": request.messages}
        if self._is_openai:
            options |= {"store": False, "max_completion_tokens": request.most_tokens}
        else:
            options["max_tokens"] = request.most_tokens
        if takes_schema:
            schema = {"name": "reply", "strict": True, "schema": request.schema}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        if request.temperature is not None:  # Reasoning models reject any.
            options["temperature"] = request.temperature
        return options


def _status_failure(error: openai.APIStatusError) -> str:
    if error.code == "content_filter":
        return "refused"
    if error.status_code >= 500:
        return "server_error"
    return {401: "bad_key", 403: "bad_key", 429: "rate_limited"}.get(error.status_code, "rejected")


def _reply(completion: Any) -> Reply:
    choice, usage = completion.choices[0], completion.usage
    tokens = (int(usage.prompt_tokens), int(usage.completion_tokens)) if usage else (0, 0)
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return Reply("", "refused", *tokens)
    if choice.finish_reason == "length":
        return Reply("", "cut_off", *tokens)
    return Reply(str(choice.message.content or ""), "", *tokens)
