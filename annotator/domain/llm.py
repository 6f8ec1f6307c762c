"""What an admin may set for a language model, and what can stop it."""

import json
from collections.abc import Mapping

from annotator.domain.errors import Refusal, gettext_noop

LIMITS = {
    "token_budget": (0, 10**15),
    "requests_per_minute": (1, 100_000),
    "concurrency": (1, 64),
    "timeout_seconds": (1, 3600),
    "thinking_tokens": (0, 200_000),
}
MOST_PARAMETER_CHARACTERS = 2000
# Each would undo the budget, the reply's form or what the permission covers.
RESERVED_PARAMETERS = frozenset(
    """model models messages response_format stream store n best_of tools web_search_options
    max_tokens max_completion_tokens n_predict""".split()
)

STALLED = "stalled"
# What is wrong with an endpoint as a whole. All but the first stop its work.
TROUBLES = {
    STALLED: gettext_noop(
        "%(host)s has not answered for a while. Pathways is still waiting for it."
    ),
    "timeout": gettext_noop(
        "%(host)s did not answer in time. If it is slow, allow a longer wait or fewer calls at once."
    ),
    "unreachable": gettext_noop(
        "%(host)s could not be reached. Check the address, and that the server is running."
    ),
    "server_error": gettext_noop("%(host)s keeps reporting an error of its own."),
    "rate_limited": gettext_noop("%(host)s is limiting calls. Allow fewer calls a minute."),
    "no_quota": gettext_noop(
        "The account at %(host)s is out of credit. Pay there, or raise its quota."
    ),
    "budget": gettext_noop(
        "The language model’s budget is used up. The work goes on when an admin raises it."
    ),
    "bad_key": gettext_noop("%(host)s did not accept the key."),
    "no_model": gettext_noop(
        "%(host)s does not know that model or address. Most addresses end in /v1."
    ),
    "redirected": gettext_noop(
        "%(host)s points to another address, which is not followed. Give the final address."
    ),
    "not_chat": gettext_noop("%(host)s does not answer like an OpenAI-compatible service."),
    "rejected": gettext_noop(
        "%(host)s rejects the requests. Check the model’s name and the extra parameters."
    ),
}
# Only other settings can mend these, so settings that meet them are not saved.
MISTAKES = frozenset({"bad_key", "no_model", "redirected", "not_chat", "rejected"})
# These may pass by themselves, and cost nothing meanwhile.
PASSING = frozenset({"unreachable", "server_error", "rate_limited", "no_quota"})


class Trouble(Refusal):
    def __init__(self, cause: str, host: str) -> None:
        super().__init__(TROUBLES[cause], host=host)
        self.cause = cause


def check_limits(settings: Mapping[str, object]) -> None:
    for name, (least, most) in LIMITS.items():
        if isinstance(value := settings.get(name), int) and not least <= value <= most:
            raise Refusal(f"{name} must be from {least:,} to {most:,}.")


def check_parameters(parameters: object) -> None:
    try:
        text = json.dumps(parameters, allow_nan=False, ensure_ascii=False)
    except ValueError:
        text = ""
    is_storable = text.isprintable() and "\\u0000" not in text
    if not (
        isinstance(parameters, dict) and is_storable and 0 < len(text) <= MOST_PARAMETER_CHARACTERS
    ):
        raise Refusal(
            gettext_noop("Extra parameters must be one JSON object, of 2,000 characters at most.")
        )
    if reserved := RESERVED_PARAMETERS & parameters.keys():
        raise Refusal(
            gettext_noop("These cannot be extra parameters: %(names)s."),
            names=", ".join(sorted(reserved)),
        )
