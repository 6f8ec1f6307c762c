"""Handing out seats. Nothing is counted to find the next one."""

import random
import time
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from annotator.access import Right, member_with
from annotator.actions.labelling.releasing import release_forbidden_seats
from annotator.actions.triage.exposure import count_exposure, takes_flagged_now
from annotator.domain.labelling.suggestions import likeliest_subtypes
from annotator.models import Assignment, Gold, Item, Membership, Post, Role, Split, Study, User
from annotator.models.studies.batches import UnreadLanguage
from annotator.queries.labelling.answers import view_of
from annotator.queries.labelling.calibration import gold_for
from annotator.queries.labelling.eligibility import must_qualify, unread_by
from annotator.queries.labelling.seats import content_notice

Status, Purpose = Assignment.Status, Assignment.Purpose

LEASE = timedelta(minutes=30)
BUSY_SECONDS = 0.02
MOST_MODEL_PRIORITY = 20_000  # A senior's priorities are far above it.

_CLAIMED_FIELDS = [
    "rater",
    "status",
    "lease_until",
    "draft",
    "draft_stamp",
    "shown",
    "is_held_back",
    "seat_count",
    "served",
]
_MAY_TAKE = """
    %(takes_work)s AND (%(takes_flagged)s OR NOT is_sensitive) AND language <> ALL(%(unread)s::text[])
    AND NOT EXISTS (
        SELECT FROM annotator_assignment own
        WHERE own.item_id = seat.item_id AND own.round = seat.round AND own.rater_id = %(rater)s
        OFFSET 0  -- Keeps this a probe of a few rows, whatever the statistics say.
    )
"""
_QUEUE = f"""
    FROM annotator_assignment seat
    WHERE study_id = %(study)s AND status = 'waiting' AND follows_rater <> %(rater)s AND {_MAY_TAKE}
"""
_FIRST = "ORDER BY number DESC, priority DESC, item_id LIMIT 1"
_FIRST_WAITING = f"SELECT id {_QUEUE} {_FIRST} {{lock}}"
# The head of each language's queue, so that posts in other languages are never walked through.
_FIRST_READABLE = f"""
    SELECT id FROM unnest(%(read)s::text[]) wanted,
         LATERAL (SELECT seat.* {_QUEUE} AND language = wanted {_FIRST} {{lock}}) head {_FIRST}
"""
_TAKE = "FOR NO KEY UPDATE SKIP LOCKED"
# COALESCE stops at the first answer: the rater's own seat, the next turn of their conversation,
# a lapsed seat, then the queue.
_NEXT_SEAT = f"""
    SELECT COALESCE(
        (SELECT id FROM annotator_assignment
         WHERE study_id = %(study)s AND rater_id = %(rater)s AND status IN ('claimed', 'reserved')
           AND purpose = ANY(%(purposes)s)
           AND (status = 'claimed' OR %(takes_flagged)s OR NOT is_sensitive)
         ORDER BY status, priority DESC, id LIMIT 1 FOR NO KEY UPDATE),
        (SELECT id FROM annotator_assignment seat
         WHERE %(turn)s::int IS NOT NULL AND status = 'waiting' AND {_MAY_TAKE} AND item_id = ANY(ARRAY(
            SELECT item.id FROM annotator_post post JOIN annotator_item item ON post_id = post.id
            WHERE conversation = %(conversation)s::uuid AND turn > %(turn)s::int AND study_id = %(study)s
            ORDER BY turn LIMIT 200))
         ORDER BY item_id, number LIMIT 1 {_TAKE}),
        (SELECT id FROM annotator_assignment seat
         WHERE study_id = %(study)s AND status = 'claimed' AND lease_until < %(now)s
           AND purpose = 'work' AND {_MAY_TAKE}
         ORDER BY lease_until LIMIT 1 {_TAKE}),
        ({{waiting}})
    )
"""


class _SeatsBusy(Exception):
    """The last free seats are being claimed this instant, and each claim may open another."""


def claim_next(
    study: Study, *, training: str = "", after: Post | None = None, actor: User
) -> Assignment | None:
    """Return the seat that the rater should work on now, under a fresh lease.

    It is real work, unless `training` names the purpose of a round that the rater has started.
    If `after` is a turn of a conversation, the rater goes on with that conversation.
    """
    while True:
        try:
            return _claim(study, training, after, actor)
        except _SeatsBusy:
            # PostgreSQL keeps its lock on a row that it then finds taken, so two raters who waited
            # inside their transactions could each hold what the other waits for.
            time.sleep(BUSY_SECONDS)


@transaction.atomic
def _claim(study: Study, training: str, after: Post | None, actor: User) -> Assignment | None:
    member = take_turn(study, actor)
    release_forbidden_seats(study, member)
    takes_flagged = takes_flagged_now(member, study)
    wanted = {
        "purposes": [training] if training else [Purpose.WORK.value, Purpose.GOLD.value],
        "takes_work": not training and not must_qualify(study, member),
        "takes_flagged": takes_flagged,
        "unread": sorted(unread_by(member)),
        "read": sorted({"", *UnreadLanguage.Language.values} - unread_by(member)),
        "conversation": after and after.conversation,
        "turn": after and after.turn,
    }
    if not (seat := _lock_next_seat(study, actor, wanted)):
        return None
    is_new = seat.status != Status.CLAIMED or seat.rater_id != actor.pk
    continues = after and after.conversation and after.conversation == seat.item.post.conversation
    may_be_gold = is_new and not training and not continues
    if may_be_gold and (gold := _gold_to_mix_in(study, member, takes_flagged=takes_flagged)):
        gold.study = study
        seat = study.assignments.create(
            item=gold, rater=actor, purpose=Purpose.GOLD, status=Status.RESERVED
        )
        seat.refresh_from_db(fields=["is_sensitive"])
    elif seat.rater_id != actor.pk:
        hand_over(seat, actor)
    seat.status, seat.served = Status.CLAIMED, view_of(seat.item).version
    seat.lease_until = max(timezone.now() + LEASE, seat.lease_until or timezone.now())
    _note_suggestions(seat)
    seat.save(update_fields=_CLAIMED_FIELDS)
    if is_new and content_notice(seat) == "flagged":
        count_exposure(member)
    return seat


def _gold_to_mix_in(study: Study, member: Membership, *, takes_flagged: bool) -> Item | None:
    if member.role != Role.JUNIOR or random.random() >= study.gold_share:
        return None
    unseen = gold_for(study, member, Gold.Use.MIXED, takes_flagged=takes_flagged)
    return unseen.select_related("post", "prediction").order_by("?").first()


def _lock_next_seat(study: Study, rater: User, wanted: Mapping[str, object]) -> Assignment | None:
    values: dict[str, Any] = {"study": study.pk, "rater": rater.pk, "now": timezone.now(), **wanted}

    def first(query: str) -> int | None:
        with connection.cursor() as cursor:
            cursor.execute(query, values)
            return (cursor.fetchone() or [None])[0]

    waiting = _FIRST_READABLE if wanted["unread"] else _FIRST_WAITING
    while seat_id := first(_NEXT_SEAT.format(waiting=waiting.format(lock=_TAKE))):
        seats = Assignment.objects.select_related("item__post", "item__prediction")
        seat = seats.get(pk=seat_id)
        seat.study = seat.item.study = study
        if seat.status != Status.WAITING or seat.item.state == Item.State.OPEN:
            return seat
        seat.delete()  # A claim opened it in the instant that a senior settled its item.
    if first(waiting.format(lock="")):
        raise _SeatsBusy
    return None


def take_turn(study: Study, rater: User) -> Membership:
    """Check the right, and make a rater's two tabs wait for each other."""
    return member_with(rater, study.project_id, Right.LABEL, locks=True)


def hand_over(seat: Assignment, rater: User) -> None:
    """Give a seat to a new rater, with nothing left of the last one, and open the next."""
    if seat.rater_id:  # That rater may take the following seat after all.
        seat.item.assignments.filter(follows_rater=seat.rater_id).update(follows_rater=0)
    seat.rater = rater
    seat.draft, seat.draft_stamp, seat.shown, seat.lease_until = None, "", None, None
    seat.is_held_back = random.random() < seat.study.holdback_share
    seat.seat_count = seat.seat_count or seat.study.raters_per_item
    if seat.number < seat.seat_count:
        open_seat(seat, number=seat.number + 1)


def open_seat(after: Assignment, *, number: int) -> None:
    """Queue a seat on the same item, unless it has one of that number."""
    seat = Assignment(
        item_id=after.item_id,
        study_id=after.study_id,
        round=after.round,
        number=number,
        seat_count=after.seat_count,
        follows_rater=after.rater_id or 0,
        priority=after.priority,
    )
    Assignment.objects.bulk_create([seat], ignore_conflicts=True)


def _could_have_suggestions(seat: Assignment) -> bool:
    return (
        seat.study.shows_suggestions
        and seat.item.post.split != Split.TEST
        and seat.purpose in (Purpose.WORK, Purpose.GOLD)
    )


def _note_suggestions(seat: Assignment) -> None:
    """Record what the rater is about to see, or is denied. A later prediction leaves it alone."""
    prediction = getattr(seat.item, "prediction", None)
    is_usable = prediction and not prediction.failure and _could_have_suggestions(seat)
    if prediction and is_usable and seat.shown is None:
        seat.shown = {
            "spans": prediction.spans,
            "choices": prediction.suggestions,
            "reasons": prediction.reasons,
            "source": prediction.source,
            "chains": prediction.chains,
            "likely": list(map(likeliest_subtypes, prediction.scores)),
        }
