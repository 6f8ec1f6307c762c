"""Practice and qualifying for raters; standings and rounds for seniors."""

from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import UNFINISHED, Right, members_with, visible_items
from annotator.actions.labelling.calibration import start_training
from annotator.actions.labelling.rounds import close_round, open_round
from annotator.models import Gold, Role, Study
from annotator.queries.labelling.calibration import gold_for, must_qualify, standing
from annotator.queries.labelling.reviews import answers_shown_to, side_by_side
from annotator.web.guards import Request, attempt, posted, study_view


@study_view(Right.LABEL, "GET", "POST")
def practice(request: Request, study: Study) -> HttpResponse:
    rater = request.user
    if request.method == "POST":
        start_training(
            study,
            Gold.Use.QUALIFYING if "qualify" in request.POST else Gold.Use.PRACTICE,
            actor=rater,
        )
        return redirect("workbench", study.pk)
    context = {
        "standing": standing(study, rater),
        "must_qualify": study.role == Role.JUNIOR and must_qualify(study, rater),
        "can_practise": gold_for(study, rater, Gold.Use.PRACTICE).exists(),
        "can_qualify": gold_for(study, rater, Gold.Use.QUALIFYING).exists(),
    }
    return render(request, "labelling/calibration/practice.html", context)


class RoundForm(forms.Form):
    size = forms.IntegerField(label=_("Posts in the round"), min_value=1, max_value=100, initial=10)


@study_view(Right.REVIEW, "GET", "POST")
def calibration(request: Request, study: Study) -> HttpResponse:
    form = RoundForm(posted(request))
    juniors = (
        members_with(study.project_id, Right.LABEL).filter(role=Role.JUNIOR).select_related("user")
    )
    counts = dict(study.gold.values_list("use").annotate(Count("pk")))
    context = {
        "form": form,
        "standings": [standing(study, member.user) for member in juniors.order_by("user__name")],
        "uses": [(title, counts.get(use, 0)) for use, title in Gold.Use.choices],
        "gold": study.gold.select_related("item__post").order_by("use", "item")[:100],
        "rounds": study.rounds.annotate(size=Count("items")).order_by("-number"),
    }
    opened = attempt(
        form,
        lambda size: redirect(
            "round", study.pk, open_round(study, size, actor=request.user).number
        ),
    )
    return opened or render(request, "labelling/calibration/overview.html", context)


@study_view(Right.REVIEW, "GET", "POST")
def calibration_round(request: Request, study: Study, number: int) -> HttpResponse:
    """The page for the consensus meeting: the posts on which raters differ most come first."""
    found = get_object_or_404(study.rounds, number=number)
    if request.method == "POST":
        close_round(found, actor=request.user)
        return redirect("round", study.pk, number)
    posts: list[dict[str, Any]] = []
    for item in (
        visible_items(request.user, study).filter(pk__in=found.items.all()).select_related("post")
    ):
        if answers := answers_shown_to(request.user, item):
            rows = side_by_side(
                item.post.text, item.spans, [answer.choices_on(item) for answer in answers]
            )
            posts.append(
                {
                    "item": item,
                    "answers": answers,
                    "rows": rows,
                    "differing": sum(bool(row["kind"]) for row in rows),
                }
            )
    unfinished = study.assignments.filter(
        item__in=found.items.all(), status__in=UNFINISHED, purpose="work"
    )
    context = {
        "round": found,
        "posts": sorted(posts, key=lambda post: -post["differing"]),
        "waiting": unfinished.values_list("rater__name").annotate(Count("pk")),
    }
    return render(request, "labelling/calibration/round.html", context)
