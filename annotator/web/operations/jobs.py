from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from annotator.access import Right, visible_jobs
from annotator.actions.operations.jobs import cancel_job, retry_job
from annotator.models import Job, Study
from annotator.web.guards import Request, page_of, study_view
from annotator.web.middleware import back


@study_view(Right.MANAGE)
def jobs(request: Request, study: Study) -> HttpResponse:
    return render(
        request,
        "operations/jobs.html",
        {"page": page_of(request, study.jobs.order_by("-created_at"))},
    )


@study_view(Right.READ, "GET", "POST")
def job(request: Request, study: Study, job_id: UUID) -> HttpResponse:
    """Show a job's progress, and lead to its outcome once there is one."""
    found = get_object_or_404(visible_jobs(request.user, study), pk=job_id)
    if request.method == "POST":
        (retry_job if "retry" in request.POST else cancel_job)(found, actor=request.user)
        return back(request)
    reloads = "reloads" in request.GET
    if request.htmx:
        if reloads and not found.is_active:
            return HttpResponseClientRefresh()
        return render(request, "operations/_job.html", {"job": found, "reloads": reloads})
    if found.state == Job.State.DONE and (url := (found.result or {}).get("url")):
        return redirect(url)
    return render(request, "operations/job.html", {"job": found})
