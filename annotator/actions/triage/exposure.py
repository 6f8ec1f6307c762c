"""Limiting how much distressing material a rater meets, without stranding any item."""

from collections.abc import Sequence

from django.db import connection, transaction
from django.utils import timezone

from annotator.access import Right, require
from annotator.models import Assignment, Item, Membership, Study, User
from annotator.models.labelling.annotations import SENSITIVE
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
# Plain SQL, since every submit of a flagged post runs it. Only opting out or declining strands one.
_STRANDED = """
    WITH juniors AS (
        SELECT user_id, takes_flagged
        FROM annotator_membership member JOIN annotator_user account ON account.id = user_id
        WHERE project_id = %(project)s AND role = 'junior' AND member.is_active AND account.is_active)
    SELECT item_id FROM annotator_assignment seat JOIN annotator_item item ON item.id = item_id
    WHERE (item_id = %(item)s OR %(item)s IS NULL)
      AND seat.study_id IN (SELECT id FROM annotator_study WHERE project_id = %(project)s)
      AND state = 'open' AND status = 'waiting' AND is_sensitive AND seat_count > 0
      AND (EXISTS (SELECT FROM juniors WHERE NOT takes_flagged) OR EXISTS (
          SELECT FROM annotator_assignment
          WHERE item_id = item.id AND round = item.round AND status = 'withdrawn'))
      AND NOT EXISTS (SELECT FROM annotator_assignment
                      WHERE item_id = item.id AND status IN ('claimed', 'reserved') OFFSET 0)
      AND NOT EXISTS (SELECT FROM juniors WHERE takes_flagged AND NOT EXISTS (
          SELECT FROM annotator_assignment
          WHERE item_id = item.id AND round = seat.round AND rater_id = user_id))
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
    hand_stranded_to_seniors(study)


def hand_stranded_to_seniors(study: Study, item_id: int | None = None) -> None:
    """A flagged item that has been begun, and that no junior is left to take, goes to review.

    One that nobody has begun stays in the queue, from which seniors can label too. With no item
    named, it looks at the whole project.
    """
    with connection.cursor() as cursor:
        cursor.execute(_STRANDED, {"project": study.project_id, "item": item_id})
        ids = [item for (item,) in cursor]
    if ids:
        Item.objects.filter(pk__in=ids, state=Item.State.OPEN).update(
            state=Item.State.DISPUTED, dispute=Item.Dispute.SKIPPED
        )
        Assignment.objects.filter(item__in=ids, status=Assignment.Status.WAITING).delete()
