from django.utils.translation import gettext_noop

from annotator.actions.operations.jobs import JobKind, enqueue
from annotator.models import Job, Study

SUGGEST = JobKind(
    "learning.suggest",
    gettext_noop("Suggesting labels"),
    Job.Queue.MODELS,
    asks_llm=lambda study: bool(study.llm_strategy),
)


def request_suggestions(study: Study) -> Job:
    """Have the study's model score every open item that lacks its prediction."""
    return enqueue(SUGGEST, study)
