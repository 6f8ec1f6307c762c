"""Taking the findings away: the Word report, the figures and the wide table."""

import io

from django.conf import settings
from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import translation

from annotator.access import Right
from annotator.actions.findings.analyses import note_download
from annotator.models import Job, Study
from annotator.models.findings import Analysis
from annotator.pipelines.findings.analyses import latest
from annotator.queries.operations.jobs import served_queues
from annotator.web.guards import Request, study_view

Kind = Analysis.Kind
TABLES = {Kind.CSV.value: "table.zip", Kind.EXCEL.value: "table.xlsx", Kind.SPSS.value: "table.sav"}


@study_view(Right.REVIEW)
def findings_files(request: Request, study: Study) -> HttpResponse:
    return render(request, "findings/files.html", {"tab": "files"})


@study_view(Right.REVIEW)
def findings_report(request: Request, study: Study) -> HttpResponseBase:
    """The Word report, or with `?figures` its figures alone."""
    from annotator.pipelines.findings.reporting import figures_of, report_of  # Slow to load.

    findings, agreement = latest(study, Kind.FINDINGS), latest(study, Kind.AGREEMENT)
    found, agreed = findings.to_download, agreement.to_download
    if not (found and agreed):
        return _waiting(request, findings.job or agreement.job)
    language = request.GET.get("language", "")
    with translation.override(
        language if language in dict(settings.LANGUAGES) else request.user.language
    ):
        if "figures" in request.GET:
            return _file(request, "figures.zip", figures_of(study, found))
        return _file(request, "report.docx", report_of(study, found, agreed))


@study_view(Right.MANAGE)
def findings_table(request: Request, study: Study, kind: str) -> HttpResponseBase:
    if kind not in TABLES:
        raise Http404
    table = latest(study, kind)
    if (stored := table.to_download) and stored.content:
        return _file(request, TABLES[kind], bytes(stored.content))
    return _waiting(request, table.job)


def _waiting(request: Request, job: Job | None) -> HttpResponse:
    context = {
        "tab": "files",
        "recount": job,
        "has_no_worker": job and job.queue not in served_queues(),
    }
    return render(request, "findings/files.html", context)


def _file(request: Request, name: str, content: bytes) -> FileResponse:
    note_download(request.study, name, actor=request.user)
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=f"findings-{name}")
