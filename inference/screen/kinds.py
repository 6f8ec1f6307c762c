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
DESPAIR = "despair"  # Hopelessness or self-hatred, with or without a sign of risk.
MARKS = (*KINDS, Recency.NOW, Recency.PAST)
# The columns of the screen's heads. All but the first are learnt from sentences at risk only.
COLUMNS = (RISK, *(f"{RISK}.{name}" for name in MARKS))
