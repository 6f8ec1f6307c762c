"""The seniors' queue of flags."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions.triage.flags import acknowledge_flag, close_flag
from annotator.models import Flag, Study
from annotator.queries.triage import (
    few_counted,
    flags_in,
    grouped_by_author,
    risk_model,
    unscored_posts,
    workloads,
)
from annotator.web.forms import text_area
from annotator.web.guards import PAGE_SIZE, Request, attempt, number_in, posted, study_view


class OutcomeForm(forms.Form):
    rating = forms.ChoiceField(
        label=_("Your rating"), choices=Flag.Rating.choices, widget=forms.RadioSelect
    )
    outcome = forms.ChoiceField(
        label=_("Outcome"), choices=Flag.Outcome.choices, widget=forms.RadioSelect
    )
    note = forms.CharField(
        label=_("What was done"), required=False, max_length=2000, widget=text_area(3)
    )


def threshold_context(study: Study) -> dict[str, Any]:
    chosen = risk_model(study.project)
    return {"risk_model": chosen.model, "thresholds": workloads(study.project, chosen.table)}


@study_view(Right.TRIAGE)
def triage(request: Request, study: Study) -> HttpResponse:
    state = request.GET.get("state")
    state = state if state in Flag.State.values else Flag.State.OPEN
    flags, skipped = flags_in(study.project, state), number_in(request.GET, "after")
    shown = list(flags[skipped : skipped + PAGE_SIZE + 1])
    groups = grouped_by_author(shown[:PAGE_SIZE], flags)
    request.shown_posts |= {flag.pk for group in groups for flag in group}
    context = {
        "state": state,
        "states": Flag.State.choices,
        "groups": groups,
        "after": skipped + PAGE_SIZE if len(shown) > PAGE_SIZE else 0,
        "unscored": few_counted(unscored_posts(study.project)),
    }
    return render(request, "triage/queue.html", context | threshold_context(study))


@study_view(Right.TRIAGE)
def triage_count(request: Request, study: Study) -> HttpResponse:
    return HttpResponse(few_counted(flags_in(study.project, Flag.State.OPEN)), "text/plain")


@study_view(Right.TRIAGE, "GET", "POST")
def flag(request: Request, study: Study, post_id: int) -> HttpResponse:
    found = get_object_or_404(study.project.flags.select_related("post", "author"), pk=post_id)
    if posted(request, "acknowledge"):
        acknowledge_flag(found, actor=request.user)
        return redirect("flag", study.pk, found.pk)

    def close(**outcome: Any) -> HttpResponse:
        close_flag(found, **outcome, actor=request.user)
        messages.success(request, _("The outcome is recorded."))
        return redirect("triage", study.pk)

    form = OutcomeForm(posted(request, "close"))
    same_author = Flag.objects.filter(author=found.author_id or 0).exclude(pk=found.pk)
    others = list(same_author.select_related("post").order_by("-urgency")[:10])
    request.shown_posts |= {found.pk, *(other.pk for other in others)}
    context = {"flag": found, "form": form, "others": others}
    return attempt(form, close) or render(request, "triage/flag.html", context)
