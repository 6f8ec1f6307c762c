"""The screen's vocabulary."""

from enum import StrEnum

KINDS = ("wish", "thought", "plan", "preparation", "attempt", "self_harm")


class Recency(StrEnum):
    NOW = "now"  # Under way, or set for the coming hours or days.
    UNSTATED = ""
    PAST = "past"


class Sensitivity(StrEnum):
    LOW = "low"
    STANDARD = "standard"
    HIGH = "high"


RISK = "risk"
# The columns of the screen's heads. All but the first are learnt from sentences at risk only.
COLUMNS = (RISK, *KINDS, Recency.NOW.value, Recency.PAST.value)
