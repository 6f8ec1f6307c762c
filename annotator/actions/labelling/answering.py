"""What a rater does with a seat."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, member_with, require
from annotator.actions.labelling.qualifying import conclude_qualifying
from annotator.actions.labelling.queue import open_seat, take_turn
from annotator.actions.labelling.releasing import hand_passed_over_to_seniors
from annotator.actions.labelling.settling import (
    checked_note,
    checked_onset,
    compare,
    says_the_same,
    store_annotation,
)
from annotator.actions.privacy.audit import record
from annotator.actions.triage.exposure import count_exposure
from annotator.domain.choices import Choice, Span
from annotator.domain.errors import Conflict, Refusal
from annotator.domain.labelling.drafts import Draft, DraftStamp, changed_parts
from annotator.domain.pathways.chains import Chains
from annotator.domain.studies.schemes import UnknownLabels, check_choices
from annotator.models import Annotation, Assignment, Item, Membership, Study, User
from annotator.queries.labelling.answers import latest_answers, view_of
from annotator.queries.labelling.calibration import score_against_gold
from annotator.queries.labelling.eligibility import must_qualify, not_sensitive
from annotator.queries.labelling.seats import content_notice

Status, Purpose = Assignment.Status, Assignment.Purpose

# Long enough for a weekend, since another rater taking the seat would end the draft.
LEASE_WITH_DRAFT = timedelta(hours=72)
# Plain SQL on the path of every submit, where building a query costs more than running it.
_OWN_SEAT = "FROM annotator_assignment WHERE id = %s AND study_id = %s AND rater_id = %s"
_LOCK_ITEM = (
    f"SELECT * FROM annotator_item WHERE id = (SELECT item_id {_OWN_SEAT}) FOR NO KEY UPDATE"
)


CHANGES = {
    "guide": gettext_noop(
        "The guide changed while this post was open. Check your labels, then submit."
    ),
    "sentences": gettext_noop(
        "A senior changed the sentence breaks. Check your labels, then submit."
    ),
    "text": gettext_noop("The text changed while this post was open. Read it again, then submit."),
}


class StaleRevision(Conflict):
    def __init__(self) -> None:
        super().__init__(gettext_noop("You submitted another answer to this post in another tab."))


class StaleDraft(Conflict):
    def __init__(self) -> None:
        super().__init__(gettext_noop("Newer work on this post was saved from another tab."))


class SeatClosed(Conflict):
    def __init__(self, seat: Assignment) -> None:
        super().__init__(why_closed(seat))


class ViewChanged(Conflict):
    def __init__(self, part: str) -> None:
        super().__init__(CHANGES[part])


@dataclass(frozen=True)
class Answer:
    choices: Set[Choice]
    unsure: Sequence[int] = ()
    note: str = ""
    seconds: float | None = None
    spans: Sequence[Span] | None = None  # The sentences that the choices are on, if known.
    onset: int | None = None
    chains: Chains | None = None
    version: str | None = None  # Of the `View` that the rater saw, if not the one last served.


def _lock(study: Study, seat_id: int, actor: User) -> Assignment:
    """Lock the item, then the seat: the order that every action on an item keeps."""
    values = [seat_id, study.pk, actor.pk]
    item = next(iter(Item.objects.raw(_LOCK_ITEM, values)), None)
    seat = next(
        iter(Assignment.objects.raw(f"SELECT * {_OWN_SEAT} FOR NO KEY UPDATE", values)), None
    )
    if item is None or seat is None:
        raise Http404
    seat.item = item
    seat.study = item.study = study
    return seat


def can_change(seat: Assignment, member: Membership) -> bool:
    """Work can be revised until its item is final. Training answers are given once."""
    if seat.purpose == Purpose.WORK and must_qualify(seat.study, member):
        return False
    if seat.status != Status.SUBMITTED:
        return seat.status == Status.CLAIMED
    item = seat.item
    return (
        seat.purpose == Purpose.WORK
        and seat.round == item.round
        and item.state in (Item.State.OPEN, Item.State.DISPUTED)
        and not item.was_sent_back
        and (member.takes_flagged or not_sensitive(Item.objects.filter(pk=item.pk)).exists())
    )


def why_closed(seat: Assignment) -> str:
    if seat.status == Status.SUBMITTED:
        return gettext_noop("Your submitted answer stands, and can no longer be changed.")
    if seat.status == Status.SKIPPED:
        return gettext_noop("You skipped this post.")
    return gettext_noop("This post has been passed on, so it no longer needs your answer.")


def _check_open(
    seat: Assignment, member: Membership, revision: int, stamp: DraftStamp | None
) -> None:
    if not can_change(seat, member):
        raise SeatClosed(seat)
    if revision != seat.revision:
        raise StaleRevision
    if stamp and not stamp.follows(seat.draft_stamp):
        raise StaleDraft


def _check_seen(seat: Assignment, answer: Answer) -> None:
    present = view_of(seat.item).version
    if changes := changed_parts(answer.version or seat.served or present, present):
        raise ViewChanged(changes[0])
    if answer.spans is not None and answer.spans != seat.item.spans:
        raise ViewChanged("sentences")


@transaction.atomic
def save_draft(
    study: Study, seat_id: int, draft: Draft, *, stamp: DraftStamp, actor: User
) -> Assignment:
    """A draft names its own sentences, so it is kept even if the item has changed under it."""
    member = member_with(actor, study.project_id, Right.LABEL)
    seat = _lock(study, seat_id, actor)
    _check_open(seat, member, draft["revision"], stamp)
    seat.draft, seat.draft_stamp = (
        draft | {"note": checked_note(seat.item, draft["note"])},
        str(stamp),
    )
    seat.lease_until = timezone.now() + LEASE_WITH_DRAFT
    seat.save(update_fields=["draft", "draft_stamp", "lease_until"])
    return seat


@transaction.atomic
def submit_annotation(
    study: Study,
    seat_id: int,
    answer: Answer,
    *,
    based_on: int,
    stamp: DraftStamp | None = None,
    actor: User,
) -> Annotation:
    """Add a revision. `based_on` is the one that the rater saw, or 0 if none."""
    member = member_with(actor, study.project_id, Right.LABEL)
    seat = _lock(study, seat_id, actor)
    item = seat.item
    if based_on == seat.revision - 1 and (latest := _same_answer(seat, answer)):
        return latest
    _check_open(seat, member, based_on, stamp)
    unit_count = len(item.spans)
    if unknown := {key for _, key in answer.choices} - study.tree.by_key.keys():
        raise UnknownLabels(unknown)  # This says more than that the guide has changed.
    _check_seen(seat, answer)
    check_choices(answer.choices, study.tree, unit_count=unit_count)

    annotation = Annotation(
        item=item,
        assignment=seat,
        author=actor,
        revision=seat.revision + 1,
        scheme_id=study.scheme_id,
        spans=item.spans,
        unsure=sorted(set(answer.unsure) & set(range(unit_count))),
        note=checked_note(seat.item, answer.note),
        seconds=answer.seconds,
        chains=answer.chains,
        onset=checked_onset(item, answer.choices, answer.onset),
    )
    store_annotation(annotation, answer.choices)
    seat.status, seat.revision = Status.SUBMITTED, annotation.revision
    seat.draft, seat.draft_stamp, seat.served = None, "", ""
    seat.finished_at = seat.finished_at or timezone.now()
    if seat.purpose != Purpose.WORK:
        seat.score = score_against_gold(answer.choices, item)
    seat.save(
        update_fields=[
            "status",
            "revision",
            "draft",
            "draft_stamp",
            "served",
            "finished_at",
            "score",
        ]
    )
    record(
        "annotation.submitted",
        annotation,
        actor=actor,
        project_id=study.project_id,
        item_id=item.pk,
    )
    if seat.purpose == Purpose.WORK:
        answers = latest_answers(item)
        if len(answers) >= seat.seat_count:
            compare(item, answers)
            item.save(update_fields=["state", "dispute", "final", "final_at", "needs_summary"])
        else:
            hand_passed_over_to_seniors(study, item.pk)
    elif seat.purpose == Purpose.QUALIFYING:
        conclude_qualifying(study, actor)
    return annotation


def _same_answer(seat: Assignment, answer: Answer) -> Annotation | None:
    """The same answer sent twice is one annotation; a different one comes from a stale tab."""
    latest = seat.annotations.filter(revision=seat.revision).first()
    sent = answer.choices, answer.chains, answer.note, answer.onset
    is_same = latest and answer.spans in (None, latest.spans) and says_the_same(latest, *sent)
    return latest if is_same else None


@transaction.atomic
def skip_assignment(study: Study, seat_id: int, reason: str, *, actor: User) -> None:
    """Give the seat up for good. An item that raters keep skipping goes to a senior."""
    require(actor, study.project_id, Right.LABEL)
    seat = _lock(study, seat_id, actor)
    if seat.status in (Status.SKIPPED, Status.WITHDRAWN):
        return
    if seat.status == Status.SUBMITTED:
        raise Conflict(gettext_noop("You have submitted this post, so it cannot be skipped."))
    if reason not in Assignment.SkipReason.values:
        raise Refusal(gettext_noop("Choose a reason for skipping."))
    seat.status, seat.skip_reason = Status.SKIPPED, reason
    seat.draft, seat.finished_at = None, timezone.now()
    seat.save(update_fields=["status", "skip_reason", "draft", "finished_at"])
    record(
        "assignment.skipped",
        seat,
        actor=actor,
        project_id=study.project_id,
        item_id=seat.item_id,
        reason=reason,
    )
    _pass_on(seat, actor)


@transaction.atomic
def decline_assignment(study: Study, seat_id: int, *, actor: User) -> None:
    """Hand a flagged post back. Unlike a skip, it shows in no count, history or export."""
    member = take_turn(study, actor)
    seat = _lock(study, seat_id, actor)
    if seat.status != Status.CLAIMED:
        return
    Assignment.objects.filter(pk=seat.pk).update(status=Status.WITHDRAWN, draft=None)
    if content_notice(seat) == "flagged":
        count_exposure(member, -1)
    _pass_on(seat, actor)


def _pass_on(seat: Assignment, rater: User) -> None:
    if seat.purpose == Purpose.QUALIFYING:
        conclude_qualifying(seat.study, rater)
    elif seat.purpose == Purpose.WORK and seat.item.state == Item.State.OPEN:
        open_seat(seat, number=seat.number)
        hand_passed_over_to_seniors(seat.study, seat.item_id)
