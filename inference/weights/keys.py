"""The labels that the shipped heads score."""

_SUBTYPES = {
    "a": "symptom social life study_work emotional",
    "b": "all_or_nothing overgeneralization mental_filter disqualifying_positive "
    "jumping_to_conclusions magnification emotional_reasoning should_statements labeling blaming",
    "c": "emotional behavioral",
    "d": "habitual effective",
}
# The `distortions` scheme cuts two of B's subtypes in half.
HALVES = {
    "mind_reading": "jumping_to_conclusions",
    "fortune_telling": "jumping_to_conclusions",
    "blaming_self": "blaming",
    "blaming_others": "blaming",
}
ABCD = tuple(
    key
    for parent, names in _SUBTYPES.items()
    for key in (parent, *(f"{parent}.{name}" for name in names.split()))
)
DISTORTIONS = (*(name for name in _SUBTYPES["b"].split() if name not in HALVES.values()), *HALVES)
HIGH = "high"
# With no head of its own, `low` has log-odds of 0 and takes what `high` leaves.
SCHEME_KEYS = {"abcd": ABCD, "distortions": DISTORTIONS, "suicide-risk": ("low", HIGH)}
