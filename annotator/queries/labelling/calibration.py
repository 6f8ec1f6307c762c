"""Where each rater stands against the gold items."""

from statistics import fmean
from typing import NamedTuple

from django.db.models import Q, QuerySet

from annotator.models import Assignment, Gold, Item, Qualification, Study, User

Purpose = Assignment.Purpose
DRIFT_WINDOW = 10
FEWEST_FOR_DRIFT = 3


class Standing(NamedTuple):
    rater: User
    practised: int
    qualification: Qualification | None  # The latest attempt.
    gold_score: float | None  # Over the latest gold items met in normal work.
    is_drifting: bool


def must_qualify(study: Study, rater: User) -> bool:
    return (
        study.requires_pass
        and not study.qualifications.filter(rater=rater, has_passed=True).exists()
    )


def gold_for(study: Study, rater: User, use: str) -> QuerySet[Item]:
    """Not those that the rater labelled as work, or met in another use: they know the answer."""
    known = rater.assignments.filter(study=study).exclude(purpose=use)
    return Item.objects.filter(gold__study=study, gold__use=use).exclude(
        pk__in=known.values("item")
    )


def unseen_gold(study: Study, rater: User, *, takes_flagged: bool) -> Item | None:
    met = Assignment.objects.filter(item__gold__study=study, rater=rater)
    unseen = Item.objects.filter(gold__study=study, gold__use=Gold.Use.MIXED).exclude(
        pk__in=met.values("item")
    )
    if not takes_flagged:
        flagged = (
            Q(post__author__flags__isnull=False) if study.is_timeline else Q(post__is_flagged=True)
        )
        unseen = unseen.exclude(flagged).exclude(post__risk=None)
    return unseen.select_related("post", "prediction").order_by("?").first()


def standing(study: Study, rater: User) -> Standing:
    seats = study.assignments.filter(
        rater=rater, status=Assignment.Status.SUBMITTED, score__isnull=False
    )
    latest = seats.filter(purpose=Purpose.GOLD).order_by("-finished_at")[:DRIFT_WINDOW]
    scores = [score or 0 for score in latest.values_list("score", flat=True)]
    score = fmean(scores) if len(scores) >= FEWEST_FOR_DRIFT else None
    return Standing(
        rater,
        practised=seats.filter(purpose=Purpose.PRACTICE).count(),
        qualification=study.qualifications.filter(rater=rater).order_by("attempt").last(),
        gold_score=score,
        is_drifting=score is not None and score < study.pass_mark,
    )
