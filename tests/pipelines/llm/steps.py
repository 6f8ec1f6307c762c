"""What an admin does on the language model's page."""

from tests.cast import work_off


def allows(ada, study, server, **settings):
    fields = {"base_url": server.url, "model": "tiny", "key": "secret-key", "consent": "on"}
    fields |= {"token_budget": 10**6, "requests_per_minute": 60_000, "price_in": 1, "price_out": 2}
    fields |= {"concurrency": 16, "timeout_seconds": 120, "thinking_tokens": 8000}
    return ada.posts("llm", study, allow="", **fields | settings)


def chooses(ada, study, strategy="pathway"):
    ada.posts("llm", study, helpers=strategy, llm_strategy=strategy, summariser="extractive")


def labels_with(ada, study, strategy="pathway"):
    chooses(ada, study, strategy)
    work_off(models=True)
