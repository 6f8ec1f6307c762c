import csv
import io
import json
from collections.abc import Iterator
from itertools import batched

from django import forms
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions.privacy.audit import record
from annotator.formats.datasets.writers.tables import escaped
from annotator.models import Event, Study
from annotator.queries.privacy.audit import TOPICS, AuditFilters, audit_rows, matching_events
from annotator.web.forms import ANY, offer
from annotator.web.guards import PAGE_SIZE, Request, number_in, study_view
from annotator.web.wording import WORDS


class AuditFilter(forms.Form):
    topic = forms.ChoiceField(
        label=_("What"),
        required=False,
        choices=[ANY, *((one, WORDS["topic"][one]) for one in TOPICS)],
    )
    actor = forms.ChoiceField(label=_("Who"), required=False)
    item = forms.IntegerField(label=_("Post"), required=False, min_value=1, max_value=2**62)
    since = forms.DateField(
        label=_("From"), required=False, widget=forms.DateInput({"type": "date"})
    )
    until = forms.DateField(
        label=_("Until"), required=False, widget=forms.DateInput({"type": "date"})
    )


@study_view(Right.AUDIT)
def audit(request: Request, study: Study) -> HttpResponseBase:
    form = AuditFilter(request.GET)
    offer(form, "actor", [ANY, *study.project.memberships.values_list("user", "user__name")])
    events = (
        matching_events(study, AuditFilters(**form.cleaned_data))
        if form.is_valid()
        else Event.objects.none()
    )
    if "export" in request.GET:
        record("audit.exported", study.project, actor=request.user, project_id=study.project_id)
        headers = {"Content-Disposition": 'attachment; filename="audit.csv"'}
        return StreamingHttpResponse(
            _as_csv(events, study), content_type="text/csv; charset=utf-8", headers=headers
        )
    if before := number_in(request.GET, "before"):
        events = events.filter(pk__lt=before)
    shown = audit_rows(events.prefetch_related("actor")[:PAGE_SIZE], study)
    older = shown[-1].event.pk if len(shown) == PAGE_SIZE else None
    return render(request, "privacy/audit.html", {"form": form, "rows": shown, "older": older})


def _as_csv(events: QuerySet[Event], study: Study) -> Iterator[str]:
    yield "\ufefftime,who,email,what,target,post,details,about\r\n"
    for batch in batched(events.select_related("actor").iterator(2000), 2000):
        writer = csv.writer(text := io.StringIO())
        for event, numbers, subject in audit_rows(batch, study):
            who = (event.actor.name, event.actor.email) if event.actor else ("", "")
            cells = (*who, event.verb, event.target, " ".join(map(str, numbers)))
            writer.writerow(
                [
                    event.created_at.isoformat(),
                    *map(escaped, cells),
                    json.dumps(event.details),
                    escaped(subject),
                ]
            )
        yield text.getvalue()
