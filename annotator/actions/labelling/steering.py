"""What a senior does to the queue: moving posts forward, and giving them to a rater."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.labelling.queue import Status, hand_over, take_turn
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.models import Assignment, Item, Study, User
from annotator.queries.labelling.eligibility import must_qualify, unsuited_to

MAX_BULK_ITEMS = 10_000


def _chosen_ids(study: Study, items: QuerySet[Item]) -> Sequence[int]:
    open_items = items.filter(study=study, state=Item.State.OPEN)
    ids = list(open_items.values_list("pk", flat=True)[: MAX_BULK_ITEMS + 1])
    if len(ids) > MAX_BULK_ITEMS:
        raise Refusal(
            gettext_noop("At most %(most)s posts can be changed at once. Narrow the search."),
            most=MAX_BULK_ITEMS,
        )
    return ids


@transaction.atomic
def prioritise(study: Study, items: QuerySet[Item], *, actor: User) -> int:
    """Move open items to the front of the queue, and return how many moved."""
    require(actor, study.project_id, Right.REVIEW)
    ids = _chosen_ids(study, items)
    # Later requests go before earlier ones, and all go before a model's ordering.
    priority = int(timezone.now().timestamp()) // 10
    Item.objects.filter(pk__in=ids).update(priority=priority)
    Assignment.objects.filter(item__in=ids, revision=0).update(priority=priority)
    record("items.prioritised", study, actor=actor, project_id=study.project_id, count=len(ids))
    return len(ids)


@transaction.atomic
def assign(study: Study, items: QuerySet[Item], rater: User, *, actor: User) -> int:
    """Reserve a free seat on each item for the rater, and return how many there were."""
    require(actor, study.project_id, Right.REVIEW)
    member = take_turn(study, rater)
    if must_qualify(study, member):
        raise Refusal(gettext_noop("This rater has not passed the qualifying round yet."))
    ids = _chosen_ids(study, items)
    seats = study.assignments.filter(item__in=ids, status=Status.WAITING)
    seats = seats.exclude(unsuited_to(member))
    taken = set(rater.assignments.filter(item__in=ids).values_list("item", "round"))
    count = 0
    for seat in seats.order_by("number").select_for_update(no_key=True, skip_locked=True):
        if (seat.item_id, seat.round) not in taken:
            taken.add((seat.item_id, seat.round))
            hand_over(seat, rater)
            seat.status = Status.RESERVED
            seat.save(force_update=True)
            count += 1
    record(
        "items.assigned", study, actor=actor, project_id=study.project_id, count=count, to=rater.pk
    )
    return count
