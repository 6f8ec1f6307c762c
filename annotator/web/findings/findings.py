"""The findings' pages, and the posts behind each figure."""

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, visible_items
from annotator.actions.findings.analyses import ESTIMATE, check_estimable, request_estimate
from annotator.domain.choices import with_ancestors
from annotator.domain.errors import Refusal
from annotator.domain.findings.results import USUAL_MARGIN
from annotator.models import Item, Job, Study
from annotator.models.findings import Analysis
from annotator.pipelines.findings.telling import Teller
from annotator.queries.findings.corpus import having_labels, in_group
from annotator.queries.findings.stamps import stamp_of
from annotator.queries.operations.jobs import latest_job
from annotator.web.findings.waiting import analysed
from annotator.web.guards import Request, attempt, page_of, posted, said, study_view

Kind = Analysis.Kind
TABS = {"labels": ("labels",), "links": ("links", "flow"), "groups": ("groups",), "time": ("time",)}


@study_view(Right.REVIEW)
def findings(request: Request, study: Study, tab: str = "labels") -> HttpResponse:
    if tab not in TABS:
        raise Http404
    context = analysed(study, Kind.FINDINGS)
    figures = context["figures"]
    sections = Teller(study).findings(figures, TABS[tab]) if figures else ()
    return render(
        request, "findings/findings.html", {**context, "tab": tab, "sections": list(sections)}
    )


@study_view(Right.REVIEW)
def findings_figure(request: Request, study: Study, name: str) -> HttpResponse:
    """Fetched after its page, which then need not wait for the drawing."""
    from annotator.formats.findings.drawing import as_svg  # Slow to load.

    for stored in study.analyses.filter(kind=Kind.FINDINGS):
        for section in Teller(study).findings(stored.figures, [name]):
            if section.figure:
                return HttpResponse(as_svg(section.figure, with_links=True))
    raise Http404


@study_view(Right.REVIEW)
def findings_posts(request: Request, study: Study) -> HttpResponse:
    wanted = request.GET
    keys = [wanted.get("label", ""), *wanted.getlist("other")[:1]]
    if not set(keys) <= set(study.tree.keys):
        raise Http404
    items = having_labels(study, visible_items(request.user, study), *keys)
    if "sample" in wanted:
        items = items.filter(pk__in=study.batches.exclude(method="search").values("items"))
    if "by" in wanted:
        stored = get_object_or_404(
            study.analyses, kind=Kind.ESTIMATE if "sample" in wanted else Kind.FINDINGS
        )
        # Only a group that was shown, so that a withheld one cannot be asked for by name.
        groups = {
            (f"{one['kind']}:{one['name']}", group["value"]): (one, group)
            for one in stored.figures["comparisons"]
            for group in one["groups"]
        }
        if not (chosen := groups.get((wanted["by"], wanted.get("group", "")))):
            raise Http404
        items = in_group(items, *chosen)
    page = page_of(
        request,
        items.order_by("pk").select_related("post", "final").prefetch_related("final__marks"),
    )
    context = {
        "keys": keys,
        "group": "by" in wanted and wanted["group"],
        "page": page,
        "rows": [(item, _sentence_with(item, keys)) for item in page],
    }
    return render(request, "findings/behind.html", context)


def _sentence_with(item: Item, keys: list[str]) -> str:
    """The first sentence that has one of the labels."""
    choices = with_ancestors(item.final.choices_on(item)) if item.final else ()
    return item.sentences[min((unit for unit, key in choices if key in keys), default=0)]


class MarginForm(forms.Form):
    margin = forms.FloatField(
        label=_("Precision wanted, in points either way"), min_value=0.1, max_value=50
    )


@study_view(Right.REVIEW, "GET", "POST")
def estimate(request: Request, study: Study) -> HttpResponse:
    def start() -> HttpResponse:
        request_estimate(study, actor=request.user)
        return redirect("estimate", study.pk)

    form = forms.Form(posted(request))
    if started := attempt(form, start):
        return started
    try:
        check_estimable(study)
    except Refusal as refusal:
        obstacle = said(refusal)
    else:
        obstacle = ""
    margin = MarginForm({"margin": request.GET.get("margin", 100 * USUAL_MARGIN)})
    wanted = margin.cleaned_data["margin"] / 100 if margin.is_valid() else USUAL_MARGIN
    stored, job = (
        study.analyses.filter(kind=Kind.ESTIMATE).first(),
        latest_job(study, ESTIMATE.name, request.user),
    )
    context = {
        "tab": "estimate",
        "obstacle": obstacle,
        "margin": margin,
        "job": job if job and job.state != Job.State.DONE else None,
        "stored": stored,
        "is_stale": stored and stored.stamp != stamp_of(study, Kind.ESTIMATE),
        "sections": list(Teller(study).estimate(stored.figures, wanted)) if stored else [],
    }
    return render(request, "findings/estimate.html", context)
