"""Asking for the long arithmetic, and taking its results away."""

from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.operations.jobs import JobKind, enqueue
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.models import Job, Study, User
from annotator.models.findings import Analysis
from annotator.queries.studies.batches import random_sample

RECOUNT = JobKind("findings.recount", gettext_noop("Counting agreement"))
ANALYSE = JobKind("findings.analyse", gettext_noop("Working out the findings"))
ESTIMATE = JobKind(
    "findings.estimate", gettext_noop("Estimating the whole corpus"), Job.Queue.MODELS
)


def request_analysis(study: Study, kind: str) -> Job:
    job = RECOUNT if kind == Analysis.Kind.AGREEMENT else ANALYSE
    running = study.jobs.filter(kind=job.name, state=Job.State.RUNNING, arguments={"what": kind})
    return running.first() or enqueue(job, study, what=kind)


def check_estimable(study: Study) -> None:
    if study.is_timeline:
        raise Refusal(gettext_noop("The corpus can be estimated for posts, but not for timelines."))
    random_sample(study)


def request_estimate(study: Study, *, actor: User) -> Job:
    require(actor, study.project_id, Right.REVIEW)
    check_estimable(study)
    return enqueue(ESTIMATE, study, actor=actor)


def note_download(study: Study, kind: str, *, actor: User | None) -> None:
    record("findings.downloaded", study, actor=actor, project_id=study.project_id, format=kind)
