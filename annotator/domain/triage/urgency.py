"""The order of the triage queue. It is a reading order, and no judgement of a person."""

from collections.abc import Iterable
from datetime import timedelta

# By the screen's kinds and a flag's other reasons. The gravest one counts.
GRAVITY = {
    "plan": 80,
    "preparation": 80,
    "means": 80,
    "rater": 80,
    "attempt": 70,
    "thought": 60,
    "self_harm": 60,
    "alarm": 60,
    "sample": 60,
}
LEAST_GRAVITY = 50
# What is under way passes the kind above it. What lies in the past follows all the rest.
BY_RECENCY = {"now": 15, "": 0, "past": -40}
STALE_AFTER = timedelta(days=7)


def urgency(signs: Iterable[str], recency: str, *, severity: float, age: timedelta | None) -> float:
    """`severity`, from 0 to 1, and the post's age only order flags of one kind and recency."""
    signs = set(signs)
    if "time" in signs and not recency:
        recency = "now"
    if "rater" in signs and recency == "past":  # A person's word outweighs a model's reading.
        recency = ""
    freshness = 0.5 if age is None else 1 / (1 + max(age / STALE_AFTER, 0))
    gravity = max((GRAVITY.get(sign, LEAST_GRAVITY) for sign in signs), default=LEAST_GRAVITY)
    return gravity + BY_RECENCY[recency] + severity + freshness
