"""Limiting how much distressing material a rater meets, without stranding any item."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from annotator.access import Right, member_with
from annotator.actions.labelling.releasing import (
    hand_passed_over_to_seniors,
    release_forbidden_seats,
)
from annotator.models import Membership, Study, User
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
    member = member_with(actor, study.project_id, Right.LABEL, locks=True)
    member.takes_flagged = takes_flagged
    member.save(update_fields=["takes_flagged"])
    for each in study.project.studies.all():
        release_forbidden_seats(each, member)
        hand_passed_over_to_seniors(each)
