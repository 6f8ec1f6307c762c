"""Calibration rounds: every junior labels the same items, and the team then meets."""

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.labelling.settling import close_without_raters, lock_item
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.models import Assignment, CalibrationRound, Item, Split, Study, User
from annotator.queries.labelling.calibration import juniors_of
from annotator.queries.labelling.eligibility import must_qualify, unsuited_to


@transaction.atomic
def open_round(study: Study, size: int, *, actor: User) -> CalibrationRound:
    require(actor, study.project_id, Right.REVIEW)
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    juniors = [member for member in juniors_of(study) if not must_qualify(study, member)]
    raters = [member.user_id for member in juniors]
    # The meeting discusses these posts, so they must not be test items.
    untouched = study.assignments.filter(status="waiting", number=1, round=1, seat_count=0)
    free = untouched.exclude(item__post__split=Split.TEST).order_by("item")
    for member in juniors:
        free = free.exclude(unsuited_to(member))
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
    if opened.closed_at:
        return
    for item_id in opened.items.order_by("pk").values_list("pk", flat=True):
        item = lock_item(item_id, study)
        if item.state == Item.State.OPEN and item.round == 1:
            close_without_raters(item, enough=2)
    opened.closed_at = timezone.now()
    opened.save()
    record("round.closed", opened, actor=actor, project_id=study.project_id)
