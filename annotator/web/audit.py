from django.http import HttpResponse
from django.shortcuts import render

from annotator.access import Right
from annotator.models import Event, Study
from annotator.web.guards import PAGE_SIZE, Request, number_in, study_view


@study_view(Right.MANAGE)
def audit(request: Request, study: Study) -> HttpResponse:
    events = (
        Event.objects.filter(project_id=study.project_id).select_related("actor").order_by("-pk")
    )
    if before := number_in(request.GET, "before"):
        events = events.filter(pk__lt=before)
    shown = list(events[:PAGE_SIZE])
    older = shown[-1].pk if len(shown) == PAGE_SIZE else None
    return render(request, "manage/audit.html", {"events": shown, "older": older})
