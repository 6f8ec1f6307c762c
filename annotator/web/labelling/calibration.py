"""Practice and qualifying for raters; standings and rounds for seniors."""

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import UNFINISHED, Right, member_with, visible_items
from annotator.actions.labelling.calibration import start_training
from annotator.actions.labelling.qualifying import excuse_rater, require_qualifying
from annotator.actions.labelling.rounds import close_round, open_round
from annotator.actions.triage.exposure import takes_flagged_now
from annotator.models import Gold, Membership, Study
from annotator.queries.labelling.calibration import gold_for, juniors_of, standing
from annotator.queries.labelling.comparing import MeetingPost, side_by_side
from annotator.queries.labelling.eligibility import must_qualify
from annotator.queries.labelling.reviews import answers_shown_to
from annotator.web.forms import PercentField
from annotator.web.guards import Request, attempt, number_in, posted, study_view
from annotator.web.labelling.workbench import TRAINING_PAGES


def _has_gold(study: Study, member: Membership, use: str) -> bool:
    takes_flagged = takes_flagged_now(member, study)
    return gold_for(study, member, use, takes_flagged=takes_flagged).exists()


@study_view(Right.LABEL, "GET", "POST")
def practice(request: Request, study: Study) -> HttpResponse:
    if request.method == "POST":
        use = Gold.Use.QUALIFYING if "qualify" in request.POST else Gold.Use.PRACTICE
        start_training(study, use, actor=request.user)
        return redirect(TRAINING_PAGES[use], study.pk)
    member = member_with(request.user, study.project_id, Right.LABEL)
    context = {
        "standing": standing(study, request.user),
        "can_practise": _has_gold(study, member, Gold.Use.PRACTICE),
        "can_qualify": _has_gold(study, member, Gold.Use.QUALIFYING),
    }
    return render(request, "labelling/calibration/practice.html", context)


class RoundForm(forms.Form):
    size = forms.IntegerField(label=_("Posts in the round"), min_value=1, max_value=100, initial=10)


class QualifyingForm(forms.Form):
    is_required = forms.BooleanField(
        label=_("Juniors must pass a qualifying round first"),
        help_text=_("Those who are already labelling carry on, unless they have failed it."),
        required=False,
    )
    pass_mark = PercentField(label=_("Pass mark, in per cent"))


@study_view(Right.REVIEW, "GET", "POST")
def calibration(request: Request, study: Study) -> HttpResponse:
    juniors = juniors_of(study).order_by("user__name")
    if posted(request, "excuse"):
        member = get_object_or_404(juniors, user=number_in(request.POST, "excuse"))
        excuse_rater(study, member.user, actor=request.user)
        return redirect("calibration", study.pk)
    form = RoundForm(posted(request, "size"))
    rule = QualifyingForm(
        posted(request, "pass_mark"),
        initial={"is_required": study.requires_pass, "pass_mark": study.pass_mark},
    )

    def start(size: int) -> HttpResponse:
        return redirect("round", study.pk, open_round(study, size, actor=request.user).number)

    def save(is_required: bool, pass_mark: float) -> HttpResponse:
        require_qualifying(study, is_required=is_required, pass_mark=pass_mark, actor=request.user)
        messages.success(request, _("Saved."))
        return redirect("calibration", study.pk)

    counts = dict(study.gold.values_list("use").annotate(Count("pk")))
    barred = [member for member in juniors if must_qualify(study, member)]
    context = {
        "form": form,
        "rule": rule,
        "standings": [standing(study, member.user) for member in juniors],
        "barred": [member.user for member in barred],
        "locked_out": [
            one.user for one in barred if not _has_gold(study, one, Gold.Use.QUALIFYING)
        ],
        "uses": [(title, counts.get(use, 0)) for use, title in Gold.Use.choices],
        "gold": study.gold.select_related("item__post", "item__final").order_by("use", "item")[
            :100
        ],
        "rounds": study.rounds.annotate(size=Count("items")).order_by("-number"),
    }
    return (
        attempt(form, start)
        or attempt(rule, save)
        or render(request, "labelling/calibration/overview.html", context)
    )


@study_view(Right.REVIEW, "GET", "POST")
def calibration_round(request: Request, study: Study, number: int) -> HttpResponse:
    """The page for the consensus meeting: the posts on which raters differ most come first."""
    found = get_object_or_404(study.rounds, number=number)
    if request.method == "POST":
        close_round(found, actor=request.user)
        return redirect("round", study.pk, number)
    items = visible_items(request.user, study).filter(pk__in=found.items.all())
    posts = [
        MeetingPost(item, answers, side_by_side(item, answers))
        for item in items.select_related("post")
        if (answers := answers_shown_to(request.user, item))
    ]
    unfinished = study.assignments.filter(
        item__in=found.items.all(), status__in=UNFINISHED, purpose="work"
    )
    context = {
        "round": found,
        "posts": sorted(posts, key=lambda post: -post.differing),
        "waiting": unfinished.values_list("rater__name").annotate(Count("pk")),
    }
    return render(request, "labelling/calibration/round.html", context)
