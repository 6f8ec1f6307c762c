"""The seniors' queue of flags."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, access_post, visible_items
from annotator.actions.triage.flags import escalate
from annotator.actions.triage.handling import close_flag, take_flag
from annotator.domain.errors import Conflict
from annotator.models import Flag, Item, Study
from annotator.models.triage import ProjectScreen
from annotator.queries.posts.timelines import IN_ORDER
from annotator.queries.triage.flags import (
    failing_deliveries,
    few_counted,
    flags_in,
    grouped_by_author,
    unscored_posts,
)
from annotator.web.forms import text_area
from annotator.web.guards import (
    PAGE_SIZE,
    Request,
    attempt,
    number_in,
    page_of,
    posted,
    said,
    study_view,
)


class RatingForm(forms.Form):
    rating = forms.ChoiceField(
        label=_("Your rating"),
        choices=Flag.Rating.choices,
        widget=forms.RadioSelect,
        help_text=_(
            "Low: a wish to be dead, a passing thought of suicide, or self-harm. High: intent, persistent thoughts, a plan, a means, preparations, or an attempt that still bears on the present."
        ),
    )


class OutcomeForm(RatingForm):
    outcome = forms.ChoiceField(
        label=_("Outcome"), choices=Flag.Outcome.choices, widget=forms.RadioSelect
    )
    note = forms.CharField(
        label=_("What was done"), required=False, max_length=2000, widget=text_area(3)
    )


@study_view(Right.TRIAGE)
def triage(request: Request, study: Study) -> HttpResponse:
    project, state = study.project, request.GET.get("state")
    state = state if state in Flag.State.values else Flag.State.OPEN
    flags = flags_in(project, state).select_related("post", "author", "handled_by")
    skipped = number_in(request.GET, "after")
    shown = list(flags[skipped : skipped + PAGE_SIZE + 1])
    context = {
        "state": state,
        "groups": grouped_by_author(shown[:PAGE_SIZE]),
        "after": skipped + PAGE_SIZE if len(shown) > PAGE_SIZE else 0,
        "unscored": few_counted(unscored_posts(project)),
        "is_rescreening": bool(ProjectScreen.of(project.pk).rescreen_below),
        "failing": failing_deliveries(project),
    }
    return render(request, "triage/queue.html", context)


@study_view(Right.TRIAGE)
def triage_count(request: Request, study: Study) -> HttpResponse:
    return HttpResponse(few_counted(flags_in(study.project, Flag.State.OPEN)), "text/plain")


@study_view(Right.TRIAGE, "GET", "POST")
def flag(request: Request, study: Study, post_id: int) -> HttpResponse:
    """Taking a flag and closing it share one form, so that neither loses what was typed."""
    flags = study.project.flags.select_related("post", "author", "handled_by")
    if posted(request) and not flags.filter(pk=post_id).exists():
        # A new screen withdrew it while the page was open, and the senior's word outweighs that.
        escalate(access_post(study, post_id), actor=request.user)
    found = get_object_or_404(flags, pk=post_id)
    typed = {name: given for name in OutcomeForm.base_fields if (given := request.POST.get(name))}
    if posted(request, "acknowledge"):
        try:
            take_flag(found, seen_as=request.POST["acknowledge"], actor=request.user)
        except Conflict as conflict:
            messages.error(request, said(conflict))
        if not typed:
            return redirect("flag", study.pk, found.pk)

    def close(**outcome: str) -> HttpResponse:
        seen = number_in(request.POST, "version") if "version" in request.POST else None
        close_flag(found, **outcome, based_on=seen, actor=request.user)
        messages.success(request, _("The outcome is recorded."))
        return redirect("triage", study.pk)

    form = OutcomeForm(posted(request, "close"), initial=typed)
    if response := attempt(form, close):
        return response
    # The history is read first: what comes between the two reads then counts as unseen.
    history = list(found.history.select_related("actor"))
    found = get_object_or_404(flags, pk=post_id)
    context = {
        "flag": found,
        "history": history,
        "form": form,
        "has_typed": bool(typed),
        "may_close": found.state == Flag.State.OPEN or found.holder == request.user,
        "total": grouped_by_author([found])[0].total,
    }
    return render(request, "triage/flag.html", context)


@study_view(Right.TRIAGE)
def author(request: Request, study: Study, post_id: int) -> HttpResponse:
    """An author's posts in order, whether or not the project labels timelines."""
    found = get_object_or_404(study.project.authors, posts=post_id)
    posts = found.posts.select_related("flag").defer("original").order_by(*IN_ORDER)
    is_flags_only = "flags" in request.GET
    page = page_of(request, posts.exclude(flag=None) if is_flags_only else posts)
    timelines: list[Item] = []
    for sibling in study.project.studies.filter(is_timeline=True):
        sibling.role = study.role
        timelines += visible_items(request.user, sibling).filter(post__author=found)
    context = {
        "author": found,
        "page": page,
        "is_flags_only": is_flags_only,
        "timelines": timelines,
    }
    return render(request, "triage/author.html", context)
