"""Calibration rounds: every junior labels the same items, and the team then meets."""

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, members_with, require
from annotator.actions.labelling.settling import compare, lock_item, withdraw_seats
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.models import Assignment, CalibrationRound, Item, Role, Split, Study, User
from annotator.queries.labelling.answers import latest_answers


@transaction.atomic
def open_round(study: Study, size: int, *, actor: User) -> CalibrationRound:
    require(actor, study.project_id, Right.REVIEW)
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    juniors = members_with(study.project_id, Right.LABEL).filter(role=Role.JUNIOR)
    raters = list(juniors.values_list("user", flat=True))
    # The meeting discusses these posts, so they must not be test items.
    untouched = study.assignments.filter(status="waiting", number=1, round=1, seat_count=0)
    free = untouched.exclude(item__post__split=Split.TEST).order_by("item")
    seats = list(free.select_for_update(of=["self"], skip_locked=True)[:size])
    if len(raters) < 2 or not seats:
        raise Refusal(gettext_noop("A round needs two juniors, and posts that nobody has begun."))
    Assignment.objects.filter(pk__in=[seat.pk for seat in seats]).delete()
    Assignment.objects.bulk_create(
        Assignment(
            item_id=seat.item_id,
            study=study,
            rater_id=rater,
            number=number,
            seat_count=len(raters),
            status=Assignment.Status.RESERVED,
        )
        for seat in seats
        for number, rater in enumerate(raters, 1)
    )
    opened = study.rounds.create(
        number=study.rounds.aggregate(last=Max("number", default=0))["last"] + 1
    )
    opened.items.set([seat.item_id for seat in seats])
    record("round.opened", opened, actor=actor, project_id=study.project_id, size=len(seats))
    return opened


@transaction.atomic
def close_round(opened: CalibrationRound, *, actor: User) -> None:
    """Stop waiting for those who have not finished. A lone answer goes to a senior."""
    study = opened.study
    require(actor, study.project_id, Right.REVIEW)
    for item_id in opened.items.order_by("pk").values_list("pk", flat=True):
        item = lock_item(item_id)
        if item.state != Item.State.OPEN:
            continue
        withdraw_seats(item)
        if len(answers := latest_answers(item)) >= 2:
            compare(item, answers)
        else:
            item.state, item.dispute = Item.State.DISPUTED, Item.Dispute.SKIPPED
        item.save()
    opened.closed_at = timezone.now()
    opened.save()
    record("round.closed", opened, actor=actor, project_id=study.project_id)
