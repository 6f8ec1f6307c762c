"""Taking seats back from raters, without stranding their items."""

from django.db import transaction
from django.db.models import Q, QuerySet

from annotator.access import UNFINISHED, Right, require
from annotator.actions.labelling.settling import close_without_raters, lock_item
from annotator.actions.privacy.audit import record
from annotator.models import Assignment, Item, Membership, Project, Study, User
from annotator.queries.labelling.eligibility import must_qualify, stranded_items, unsuited_to

Status, Purpose = Assignment.Status, Assignment.Purpose
MOST_SENT_AT_ONCE = 1000


@transaction.atomic
def release_seats(project: Project, rater: User) -> None:
    """Put the unfinished seats of someone who has left back in the queue."""
    for study in project.studies.all():
        _release(study.assignments.filter(rater=rater))
        hand_passed_over_to_seniors(study)


def release_forbidden_seats(study: Study, member: Membership) -> None:
    """Take back what the member's opt-out, languages, or a qualifying round still to pass, forbids."""
    forbidden = unsuited_to(member)
    if must_qualify(study, member):
        forbidden |= Q(purpose__in=[Purpose.WORK, Purpose.GOLD])
    if forbidden:
        for item_id in _release(study.assignments.filter(forbidden, rater=member.user_id)):
            hand_passed_over_to_seniors(study, item_id)


def _release(own_seats: QuerySet[Assignment]) -> list[int]:
    seats = own_seats.filter(status__in=UNFINISHED)
    held = dict(seats.order_by("item").values_list("item", "rater"))
    for item_id, rater_id in held.items():
        lock_item(item_id).assignments.filter(follows_rater=rater_id).update(follows_rater=0)
    if held:
        emptied = {"draft": None, "draft_stamp": "", "lease_until": None}
        seats.exclude(purpose=Purpose.WORK).update(status=Status.WITHDRAWN, **emptied)
        seats.update(status=Status.WAITING, rater=None, **emptied)
    return list(held)


def hand_passed_over_to_seniors(study: Study, item_id: int | None = None) -> None:
    """An item that nobody has begun stays in the queue, from which seniors can label too."""
    _hand_to_seniors(study, stranded_items(study, item_id, only_passed_over=True))


@transaction.atomic
def send_stranded_to_review(study: Study, *, actor: User) -> int:
    """Stop waiting for a rater that the team does not have."""
    require(actor, study.project_id, Right.REVIEW)
    ids = stranded_items(study, most=MOST_SENT_AT_ONCE)
    _hand_to_seniors(study, ids)
    if ids:
        record(
            "items.sent_to_review", study, actor=actor, project_id=study.project_id, count=len(ids)
        )
    return len(ids)


def _hand_to_seniors(study: Study, item_ids: list[int]) -> None:
    for item_id in item_ids:
        item = lock_item(item_id, study)
        # A senior may have taken the seat since it was found.
        if item.state == Item.State.OPEN and stranded_items(study, item_id):
            close_without_raters(item, enough=max(study.raters_per_item, 2))
