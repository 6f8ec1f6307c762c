"""What a senior does with a flag. Each step joins its history, and none undoes a colleague's."""

from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.privacy.audit import record
from annotator.actions.triage.flags import lock_flags, mark_flagged
from annotator.domain.errors import Conflict, Refusal
from annotator.domain.labelling.notes import checked_text
from annotator.models import Flag, User
from annotator.models.triage import FlagEntry
from annotator.queries.privacy.masks import with_hand_masks

State, Step = Flag.State, FlagEntry.Step
TAKING = {
    State.OPEN: Step.ACKNOWLEDGED,
    State.ACKNOWLEDGED: Step.TAKEN_OVER,
    State.CLOSED: Step.REOPENED,
}


class FlagMoved(Conflict):
    """Says where the flag stands now."""

    def __init__(self, flag: Flag) -> None:
        messages = {
            State.OPEN: gettext_noop("This flag is waiting again. Read its history first."),
            State.ACKNOWLEDGED: gettext_noop(
                "Another senior has taken this flag. Take it over if you must."
            ),
            State.CLOSED: gettext_noop("This flag has an outcome already. Reopen it to add yours."),
        }
        super().__init__(messages[State(flag.state)])


def _lock(flag: Flag, actor: User) -> Flag:
    require(actor, flag.project_id, Right.TRIAGE)
    for locked in lock_flags([flag.pk]):
        if locked.reasons:
            return locked
    raise Http404


def _move(flag: Flag, state: str, step: str, actor: User, note: str = "", **outcome: Any) -> None:
    flag.state, flag.needs_notice = state, False
    flag.handled_by, flag.handled_at = actor, timezone.now()
    flag.save()
    flag.history.create(step=step, actor=actor, note=note, **outcome)
    record(f"flag.{step}", flag, actor=actor, project_id=flag.project_id, **outcome)


@transaction.atomic
def take_flag(flag: Flag, *, seen_as: str = State.OPEN, actor: User) -> None:
    """Acknowledge, take over or reopen it, according to the state that the senior saw it in."""
    flag = _lock(flag, actor)
    if flag.holder == actor:
        return
    if flag.state not in (seen_as, State.OPEN):
        raise FlagMoved(flag)
    _move(flag, State.ACKNOWLEDGED, TAKING[State(flag.state)], actor)
    mark_flagged([flag.pk], True)


@transaction.atomic
def close_flag(
    flag: Flag,
    *,
    rating: str,
    outcome: str,
    note: str = "",
    based_on: int | None = None,
    actor: User,
) -> None:
    """`based_on` is the last entry of its history that the senior saw."""
    flag = _lock(flag, actor)
    note = with_hand_masks(flag.post, checked_text(note))
    if flag.state == State.CLOSED:
        last = flag.history.latest("pk")
        if (last.actor, last.rating, last.outcome, last.note) == (actor, rating, outcome, note):
            return
    if flag.state == State.CLOSED or flag.holder not in (None, actor):
        raise FlagMoved(flag)
    news = flag.history.exclude(actor=actor).exclude(step=Step.OVERDUE)
    if based_on is not None and news.filter(pk__gt=based_on).exists():
        raise Conflict(gettext_noop("This flag has changed. Read its history, then record again."))
    if rating == Flag.Rating.HIGH and not note:
        raise Refusal(gettext_noop("For high risk, write down what was done."))
    flag.rating, flag.outcome, flag.shows_risk = rating, outcome, rating != Flag.Rating.NONE
    _move(flag, State.CLOSED, Step.CLOSED, actor, note, rating=rating, outcome=outcome)
    mark_flagged([flag.pk], flag.shows_risk)
