from annotator.queries.triage.flags import few_counted, flags_in
from annotator.queries.triage.screen import is_risk_study

__all__ = ["few_counted", "flags_in", "is_risk_study"]
