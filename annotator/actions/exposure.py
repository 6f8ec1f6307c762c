"""Limiting how much distressing material a rater meets, without stranding any item."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotator.access import Right, members_with, require
from annotator.models import Assignment, Item, Membership, Role, Study, User
from annotator.models.annotations import SENSITIVE
from annotator.models.sql import bound_query

_REFRESH = f"""
    UPDATE annotator_assignment SET is_sensitive = NOT is_sensitive WHERE id IN (
        SELECT id FROM annotator_assignment seat
        WHERE item_id = ANY(ARRAY(
                SELECT id FROM annotator_item WHERE post_id = ANY(%(posts)b::bigint[])
                UNION ALL
                SELECT item.id FROM annotator_post message
                     JOIN annotator_study study ON study.project_id = message.project_id AND is_timeline
                     JOIN annotator_post own ON own.author_id = message.author_id
                     JOIN annotator_item item ON item.post_id = own.id AND item.study_id = study.id
                WHERE message.id = ANY(%(posts)b::bigint[])))
          AND status IN ('waiting', 'reserved', 'claimed')
          AND is_sensitive <> {SENSITIVE.format(item="seat.item_id")}
        ORDER BY id FOR NO KEY UPDATE)
"""


def refresh_seats(post_ids: Sequence[int]) -> None:
    """Call when posts gain or lose a flag or a score."""
    bound_query(_REFRESH, {"posts": list(post_ids)})


def flagged_today(member: Membership) -> int:
    return member.flagged_count if member.flagged_on == timezone.localdate() else 0


def takes_flagged_now(member: Membership, study: Study) -> bool:
    return member.takes_flagged and flagged_today(member) < study.project.daily_cap


def count_exposure(member: Membership, change: int = 1) -> None:
    count = max(flagged_today(member) + change, 0)
    Membership.objects.filter(pk=member.pk).update(
        flagged_on=timezone.localdate(), flagged_count=count
    )


@transaction.atomic
def choose_exposure(study: Study, *, takes_flagged: bool, actor: User) -> None:
    """It is not audited: the choice is no mark against anyone."""
    require(actor, study.project_id, Right.LABEL)
    actor.memberships.filter(project=study.project_id).update(takes_flagged=takes_flagged)
    hand_stranded_to_seniors(Item.objects.filter(study__project=study.project_id), study)


def hand_stranded_to_seniors(items: QuerySet[Item], study: Study) -> None:
    """A flagged item that has been begun, and that no junior is left to take, goes to review.

    One that nobody has begun stays in the queue, from which seniors can label too.
    """
    juniors = members_with(study.project_id, Right.LABEL).filter(role=Role.JUNIOR)
    willing = juniors.filter(takes_flagged=True)
    if not juniors.filter(takes_flagged=False).exists():  # Then only declining can strand one.
        declined = Assignment.objects.filter(
            item=OuterRef("pk"), round=OuterRef("round"), status="withdrawn"
        )
        items = items.filter(Exists(declined))
    had_it = Assignment.objects.filter(
        item=OuterRef(OuterRef("item")), round=OuterRef(OuterRef("round")), rater=OuterRef("user")
    )
    stranded = Assignment.objects.filter(
        ~Exists(willing.filter(~Exists(had_it))),
        item__in=items.filter(state=Item.State.OPEN),
        status=Assignment.Status.WAITING,
        is_sensitive=True,
        seat_count__gt=0,
    ).exclude(item__assignments__status__in=["claimed", "reserved"])
    ids = list(stranded.values_list("item", flat=True))
    if ids:
        Item.objects.filter(pk__in=ids, state=Item.State.OPEN).update(
            state=Item.State.DISPUTED, dispute=Item.Dispute.SKIPPED
        )
        Assignment.objects.filter(item__in=ids, status=Assignment.Status.WAITING).delete()
