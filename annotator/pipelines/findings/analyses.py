"""Keeping each analysis of a study up to date. Its libraries load only when it is worked out."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotator.actions.findings.analyses import request_analysis
from annotator.models import Job, Study
from annotator.models.findings import Analysis
from annotator.models.privacy.freshness import afresh, fresh_write
from annotator.pipelines.operations.running import Run
from annotator.queries.findings.stamps import stamp_of

Kind = Analysis.Kind
Writing = Callable[[], AbstractContextManager[None]]

# Each takes the study, and returns figures or a file.
MAKERS = {
    Kind.AGREEMENT.value: "agreement.settled_agreement",
    Kind.FINDINGS.value: "prevalence.findings_of",
    Kind.CSV.value: "wide_table.as_csv",
    Kind.EXCEL.value: "wide_table.as_excel",
    Kind.SPSS.value: "wide_table.as_spss",
}
DONE_AT_ONCE = 3000  # Answers, or posts.
RECENT = timedelta(minutes=1)
REST_AFTER_FAILURE = timedelta(minutes=1)


class Latest(NamedTuple):
    analysis: Analysis | None
    job: Job | None  # The one that is renewing it.

    @property
    def to_download(self) -> Analysis | None:
        """While a large study is being labelled, an analysis is behind as soon as it is made."""
        is_recent = self.analysis and timezone.now() - self.analysis.counted_at < RECENT
        return self.analysis if is_recent or not self.job else None


def latest(study: Study, kind: str) -> Latest:
    """A small study is analysed at once, and a large one by a worker."""
    stored = study.analyses.filter(kind=kind).first()
    if stored and stored.stamp == stamp_of(study, kind):
        return Latest(stored, None)
    if not _rows_read(study, kind)[DONE_AT_ONCE:].exists():
        return Latest(afresh(study.project_id, lambda: renew(study, kind)), None)
    failed = study.jobs.filter(
        arguments={"what": kind},
        state=Job.State.FAILED,
        finished_at__gt=timezone.now() - REST_AFTER_FAILURE,
    )
    return Latest(stored, failed.first() or request_analysis(study, kind))


def _rows_read(study: Study, kind: str) -> QuerySet:
    finals = study.items.filter(state="final").values("pk")
    if kind == Kind.FINDINGS:
        return finals
    if kind == Kind.AGREEMENT:
        return finals.union(study.assignments.filter(rater__isnull=False).values("pk"), all=True)
    return study.items.all()


def renew(study: Study, kind: str, writing: Writing = fresh_write) -> Analysis:
    stamp = stamp_of(study, kind)
    result = import_string(f"{__package__}.{MAKERS[kind]}")(study)
    with writing():
        return store(study, kind, stamp, result)


def recount(run: Run, what: str = Kind.AGREEMENT) -> dict[str, object]:
    renew(run.study, what, run.writing)
    return {}


def store(study: Study, kind: str, stamp: str, result: object) -> Analysis:
    fields = {"content" if isinstance(result, bytes) else "figures": result}
    fields |= {"stamp": stamp, "counted_at": timezone.now()}
    return study.analyses.update_or_create(kind=kind, defaults=fields)[0]
