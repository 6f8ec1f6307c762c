from django.utils.translation import gettext_noop

from annotator.actions.jobs import JobKind, enqueue
from annotator.models import Job, Study

SCREEN = JobKind("screening.screen", gettext_noop("Preparing posts"))


def request_screening(study: Study) -> Job:
    return enqueue(SCREEN, study)
