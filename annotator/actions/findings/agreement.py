from django.utils.translation import gettext_noop

from annotator.actions.operations.jobs import JobKind, enqueue
from annotator.models import Job, Study

RECOUNT = JobKind("findings.recount", gettext_noop("Counting agreement"))


def request_recount(study: Study) -> Job:
    running = study.jobs.filter(kind=RECOUNT.name, state=Job.State.RUNNING).first()
    return running or enqueue(RECOUNT, study)
