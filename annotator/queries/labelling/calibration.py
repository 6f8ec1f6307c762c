"""Where each rater stands against the gold items."""

from collections.abc import Set
from statistics import fmean
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from annotator.access import Right, members_with
from annotator.domain.choices import Choice
from annotator.domain.labelling.gold import gold_score
from annotator.models import (
    Annotation,
    Assignment,
    Gold,
    Item,
    Membership,
    Qualification,
    Role,
    Study,
    User,
)
from annotator.queries.labelling.eligibility import not_sensitive, unread_by
from annotator.queries.studies.schemes import KeyHistory, key_history

Purpose = Assignment.Purpose
DRIFT_WINDOW = 10
FEWEST_FOR_DRIFT = 3


class Standing(NamedTuple):
    rater: User
    practised: int
    qualification: Qualification | None  # The pass, or else the latest attempt.
    gold_score: float | None  # Over the latest gold items met in normal work.
    is_drifting: bool


def juniors_of(study: Study) -> QuerySet[Membership]:
    members = members_with(study.project_id, Right.LABEL)
    return members.filter(role=Role.JUNIOR).select_related("user")


def gold_in_use(study: Study, use: str) -> QuerySet[Item]:
    items = Item.objects.filter(gold__study=study, gold__use=use, final__isnull=False)
    return items.exclude(final__kind=Annotation.Kind.RATING)


def gold_for(study: Study, member: Membership, use: str, *, takes_flagged: bool) -> QuerySet[Item]:
    """Not those that the rater labelled as work, or met in another use: they know the answer.

    Gold that is mixed into work is met only once.
    """
    known = Assignment.objects.filter(item=OuterRef("pk"), rater=member.user_id)
    if use != Gold.Use.MIXED:
        known = known.exclude(purpose=use)
    items = (
        gold_in_use(study, use).filter(~Exists(known)).exclude(post__language__in=unread_by(member))
    )
    return items if takes_flagged else not_sensitive(items)


def score_against_gold(choices: Set[Choice], item: Item) -> float | None:
    if not (gold := item.final):
        return None
    is_current = gold.scheme_id == item.study.scheme_id
    since = KeyHistory({}, []) if is_current else key_history(item.study)[gold.scheme_id]
    return gold_score(choices, gold.choices_on(item), since.renamed, since.unknown)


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
        qualification=study.qualifications.filter(rater=rater)
        .order_by("has_passed", "attempt")
        .last(),
        gold_score=score,
        is_drifting=score is not None and score < study.pass_mark,
    )
