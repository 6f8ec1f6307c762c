"""What a rater does with a seat."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, members_with, require
from annotator.actions.labelling.calibration import conclude_qualifying
from annotator.actions.labelling.queue import open_seat, take_turn
from annotator.actions.labelling.settling import checked_onset, compare, store_annotation
from annotator.actions.privacy.audit import record
from annotator.actions.triage.exposure import count_exposure, hand_stranded_to_seniors
from annotator.domain.choices import Choice, Span, likeness, most_specific
from annotator.domain.errors import Conflict, Refusal
from annotator.domain.labelling.notes import checked_text
from annotator.domain.studies.schemes import check_choices
from annotator.models import Annotation, Assignment, Item, Question, Role, Study, User
from annotator.queries.labelling.answers import latest_answers
from annotator.queries.labelling.seats import content_notice

Status, Purpose = Assignment.Status, Assignment.Purpose

# Long enough for a weekend, since another rater taking the seat would end the draft.
LEASE_WITH_DRAFT = timedelta(hours=72)
SKIPS_BEFORE_SENIOR = 2
# Plain SQL on the path of every submit, where building a query costs more than running it.
_OWN_SEAT = "FROM annotator_assignment WHERE id = %s AND study_id = %s AND rater_id = %s"
_LOCK_ITEM = (
    f"SELECT * FROM annotator_item WHERE id = (SELECT item_id {_OWN_SEAT}) FOR NO KEY UPDATE"
)


class StaleRevision(Conflict):
    def __init__(self) -> None:
        super().__init__(
            gettext_noop("You submitted this post in another tab. Open it again to change it.")
        )


class StaleDraft(Conflict):
    def __init__(self, stamp: str) -> None:
        self.stamp = stamp
        super().__init__(gettext_noop("Newer work on this post was saved from another tab."))


class SeatClosed(Conflict):
    def __init__(self) -> None:
        super().__init__(
            gettext_noop("This post has been settled or passed on, so it can no longer be changed.")
        )


class SentencesChanged(Conflict):
    def __init__(self) -> None:
        super().__init__(
            gettext_noop("A senior changed the sentence breaks. Check your labels, then submit.")
        )


@dataclass(frozen=True)
class Answer:
    choices: Set[Choice]
    unsure: Sequence[int] = ()
    note: str = ""
    seconds: float | None = None
    spans: Sequence[Span] | None = None  # The sentences that the rater saw, if known.
    onset: int | None = None


@dataclass(frozen=True)
class DraftStamp:
    """Orders the saves of one seat: `tab` numbers its own, and loaded the draft `based_on`."""

    tab: str
    sequence: int
    based_on: str

    def check_follows(self, stored: str) -> None:
        tab, _, sequence = stored.partition(":")
        if not (int(sequence) <= self.sequence if tab == self.tab else stored == self.based_on):
            raise StaleDraft(stored)

    def __str__(self) -> str:
        return f"{self.tab}:{self.sequence}"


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


def can_change(seat: Assignment) -> bool:
    """Work can be revised until its item is final. Training answers are given once."""
    if seat.status != Status.SUBMITTED:
        return seat.status == Status.CLAIMED
    item = seat.item
    return (
        seat.purpose == Purpose.WORK
        and seat.round == item.round
        and item.state in (Item.State.OPEN, Item.State.DISPUTED)
        and item.dispute != Item.Dispute.REOPENED
    )


@transaction.atomic
def save_draft(
    study: Study, seat_id: int, draft: dict[str, Any], *, stamp: DraftStamp, actor: User
) -> None:
    require(actor, study.project_id, Right.LABEL)
    seat = _lock(study, seat_id, actor)
    if not can_change(seat):
        raise SeatClosed
    if draft["revision"] != seat.revision:
        raise StaleRevision
    stamp.check_follows(seat.draft_stamp)
    seat.draft, seat.draft_stamp = draft | {"note": checked_text(draft["note"])}, str(stamp)
    seat.lease_until = timezone.now() + LEASE_WITH_DRAFT
    seat.save(update_fields=["draft", "draft_stamp", "lease_until"])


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
    require(actor, study.project_id, Right.LABEL)
    seat = _lock(study, seat_id, actor)
    item = seat.item
    if based_on != seat.revision:
        return _repeated_submission(seat, answer, based_on)
    if not can_change(seat):
        raise SeatClosed
    if stamp:
        stamp.check_follows(seat.draft_stamp)
    if answer.spans is not None and answer.spans != item.spans:
        raise SentencesChanged
    unit_count = len(item.spans)
    check_choices(answer.choices, study.tree, unit_count=unit_count)

    annotation = Annotation(
        item=item,
        assignment=seat,
        author=actor,
        revision=seat.revision + 1,
        scheme_id=study.scheme_id,
        spans=item.spans,
        unsure=sorted(set(answer.unsure) & set(range(unit_count))),
        note=checked_text(answer.note),
        seconds=answer.seconds,
        onset=checked_onset(item, answer.choices, answer.onset),
    )
    store_annotation(annotation, answer.choices)
    seat.status, seat.revision = Status.SUBMITTED, annotation.revision
    seat.draft, seat.draft_stamp = None, ""
    seat.finished_at = seat.finished_at or timezone.now()
    if seat.purpose != Purpose.WORK and item.final:
        seat.score = likeness(answer.choices, item.final.choices_on(item))
    seat.save(update_fields=["status", "revision", "draft", "draft_stamp", "finished_at", "score"])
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
        elif seat.is_sensitive:
            hand_stranded_to_seniors(study, item.pk)
    conclude_qualifying(seat)
    return annotation


def _repeated_submission(seat: Assignment, answer: Answer, based_on: int) -> Annotation:
    """The same answer sent twice is one annotation; a different one comes from a stale tab."""
    latest = seat.annotations.filter(revision=seat.revision).first()
    if (
        latest is None
        or latest.revision != based_on + 1
        or latest.onset not in (None, answer.onset)
        or (latest.choices, latest.note)
        != (most_specific(answer.choices), checked_text(answer.note))
    ):
        raise StaleRevision
    return latest


@transaction.atomic
def skip_assignment(study: Study, seat_id: int, reason: str, *, actor: User) -> None:
    """Give the seat up for good. An item that raters keep skipping goes to a senior."""
    require(actor, study.project_id, Right.LABEL)
    seat = _lock(study, seat_id, actor)
    if seat.status == Status.SKIPPED:
        return
    if seat.status != Status.CLAIMED:
        raise SeatClosed
    if reason not in Assignment.SkipReason.values:
        raise Refusal(gettext_noop("Choose a reason for skipping."))
    seat.status, seat.skip_reason = Status.SKIPPED, reason
    seat.draft, seat.finished_at = None, timezone.now()
    seat.save(update_fields=["status", "skip_reason", "draft", "finished_at"])
    item = seat.item
    record(
        "assignment.skipped",
        seat,
        actor=actor,
        project_id=study.project_id,
        item_id=item.pk,
        reason=reason,
    )
    conclude_qualifying(seat)
    if seat.purpose != Purpose.WORK or item.state != Item.State.OPEN:
        return
    if _can_still_be_filled(seat):
        open_seat(seat, number=seat.number)
    else:
        item.assignments.filter(status=Status.WAITING).delete()
        item.state, item.dispute = Item.State.DISPUTED, Item.Dispute.SKIPPED
        item.save(update_fields=["state", "dispute"])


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
    conclude_qualifying(seat)
    if seat.purpose == Purpose.WORK and seat.item.state == Item.State.OPEN:
        open_seat(seat, number=seat.number)
        hand_stranded_to_seniors(study, seat.item_id)


def _can_still_be_filled(seat: Assignment) -> bool:
    seats = seat.item.assignments.filter(round=seat.round, purpose=Purpose.WORK)
    if seats.filter(status=Status.SKIPPED).count() >= SKIPS_BEFORE_SENIOR:
        return False
    juniors = members_with(seat.study.project_id, Right.LABEL).filter(role=Role.JUNIOR)
    return juniors.exclude(user=seat.rater_id).exists()


@transaction.atomic
def ask_senior(seat: Assignment, *, kind: str, unit: int, text: str, actor: User) -> Question:
    require(actor, seat.study.project_id, Right.LABEL)
    item = seat.item
    if kind not in Question.Kind.values or not 0 <= unit < len(item.spans):
        raise Refusal(gettext_noop("Choose the sentence that this is about."))
    if kind == Question.Kind.QUESTION and not text.strip():
        raise Refusal(gettext_noop("Write your question first."))
    question = item.questions.create(
        asker=actor, kind=kind, span=item.spans[unit], text=checked_text(text)
    )
    record(
        "question.asked", question, actor=actor, project_id=seat.study.project_id, item_id=item.pk
    )
    return question
