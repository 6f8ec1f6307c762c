from datetime import datetime
from typing import Any, TypedDict

from annotator.models import Job, Study
from annotator.pipelines.findings.analyses import latest
from annotator.queries.operations.jobs import served_queues


class Analysed(TypedDict):
    """An analysis, and what `findings/_waiting.html` says while it is being renewed."""

    figures: Any
    counted_at: datetime | None
    recount: Job | None
    has_no_worker: bool


def analysed(study: Study, kind: str) -> Analysed:
    stored, job = latest(study, kind)
    return Analysed(
        figures=stored.figures if stored else None,
        counted_at=stored.counted_at if stored else None,
        recount=job,
        has_no_worker=bool(job and job.queue not in served_queues()),
    )
