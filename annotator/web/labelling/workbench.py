"""The labelling screen, and saving what is done there."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext

from annotator.access import Right, access_assignment, member_with
from annotator.actions.labelling.answering import (
    CHANGES,
    Answer,
    StaleDraft,
    StaleRevision,
    can_change,
    decline_assignment,
    save_draft,
    skip_assignment,
    submit_annotation,
)
from annotator.actions.labelling.qualifying import conclude_qualifying
from annotator.actions.labelling.queue import claim_next
from annotator.domain.choices import choices_in
from annotator.domain.labelling.drafts import Draft, DraftStamp
from annotator.models import Assignment, Study
from annotator.queries.labelling.answers import view_of
from annotator.queries.labelling.calibration import standing
from annotator.queries.labelling.seats import why_no_seat
from annotator.queries.studies.schemes import has_guide_changed
from annotator.web.guards import Request, said, study_view
from annotator.web.labelling.payloads import (
    NUMBER,
    OPTIONAL_ID,
    OPTIONAL_TEXT,
    Maybe,
    SeatOnPage,
    as_json,
    body_of,
    seat_for_page,
)
from annotator.web.posts.conversations import earlier_for
from annotator.web.wording import WORDS

Status, Purpose = Assignment.Status, Assignment.Purpose
SeatView = Callable[[Request, Study, int], HttpResponse]
WORK = {
    "labels": [[str]],
    "spans": [[int]],
    "unsure": [int],
    "note": str,
    "seconds": NUMBER,
    "revision": int,
    "onset": OPTIONAL_ID,
    "chains": Maybe([[int]]),
    "version": OPTIONAL_TEXT,
}
STAMP = {"tab": str, "sequence": int, "based_on": str}
LONGEST_SECONDS = 3600
# Training has addresses of its own, so that it can never be mistaken for real work.
TRAINING_PAGES = {Purpose.PRACTICE.value: "practising", Purpose.QUALIFYING.value: "qualifying"}


class SeatInContext(SeatOnPage):
    earlier: str  # HTML.


@study_view(Right.LABEL)
def workbench(request: Request, study: Study, training: str = "") -> HttpResponse:
    if seat := claim_next(study, training=training, actor=request.user):
        return _page(request, seat)
    if training:
        conclude_qualifying(study, request.user)
        return redirect("practice", study.pk)
    why = why_no_seat(study, member_with(request.user, study.project_id, Right.LABEL))
    return render(request, "labelling/workbench/empty.html", {"why": why})


@study_view(Right.LABEL)
def earlier_work(request: Request, study: Study, seat_id: int) -> HttpResponse:
    seat = access_assignment(request.user, study, seat_id)
    if seat.status in (Status.CLAIMED, Status.RESERVED):  # Only the queue may serve new posts.
        return redirect(_queue_of(seat))
    if not can_change(seat, member_with(request.user, study.project_id, Right.LABEL)):
        return redirect("feedback", study.pk, seat.pk)
    return _page(request, seat)


def _queue_of(seat: Assignment) -> str:
    return reverse(TRAINING_PAGES.get(seat.purpose, "workbench"), args=[seat.study_id])


def _with_context(request: Request, seat: Assignment) -> SeatInContext:
    """A turn of a conversation comes with those before it."""
    earlier = earlier_for(request, seat.item.post)
    turns = render_to_string("posts/earlier_turns.html", {"earlier": earlier}) if earlier else ""
    return {**seat_for_page(seat), "earlier": turns}


def _page(request: Request, seat: Assignment) -> HttpResponse:
    context = {
        "seat": _with_context(request, seat),
        "queue_url": _queue_of(seat),
        "changes": {part: gettext(message) for part, message in CHANGES.items()},
        "skip_reasons": Assignment.SkipReason.choices,
        "mask_kinds": WORDS["mask"],
        "no_suggestions": WORDS["no_suggestions"],
        "standing": standing(seat.study, request.user),
        "has_guide_changed": has_guide_changed(seat.study, request.user),
    }
    return render(request, "labelling/workbench/page.html", context)


def _stamp(body: dict[str, Any]) -> DraftStamp:
    tab = "".join(filter(str.isalnum, body.pop("tab")))[:30]
    return DraftStamp(tab, body.pop("sequence") % 10**9, body.pop("based_on"))


def _showing_the_other_tabs_work(view: SeatView) -> SeatView:
    @wraps(view)
    def guarded(request: Request, study: Study, seat_id: int) -> HttpResponse:
        try:
            return view(request, study, seat_id)
        except (StaleDraft, StaleRevision) as stale:
            seat = _with_context(request, access_assignment(request.user, study, seat_id))
            return as_json(
                {"kind": type(stale).__name__, "message": said(stale), "seat": seat}, status=409
            )

    return guarded


@study_view(Right.LABEL, "POST")
@_showing_the_other_tabs_work
def draft(request: Request, study: Study, seat_id: int) -> HttpResponse:
    """If the post has changed under the page, the reply has it as it is now."""
    body = body_of(request, **WORK, **STAMP, decided=[bool])
    stamp = _stamp(body)
    seat = save_draft(study, seat_id, cast("Draft", body), stamp=stamp, actor=request.user)
    has_changed = body["version"] not in (None, view_of(seat.item).version)
    return as_json(
        {"stamp": str(stamp), "seat": _with_context(request, seat) if has_changed else None}
    )


@study_view(Right.LABEL, "POST")
@_showing_the_other_tabs_work
def submit(request: Request, study: Study, seat_id: int) -> HttpResponse:
    """Submit and take the next post, in one round trip."""
    body = body_of(request, **WORK, **STAMP)
    answer = Answer(
        choices_in(body["labels"]),
        unsure=body["unsure"],
        note=body["note"],
        seconds=min(max(body["seconds"], 0), LONGEST_SECONDS),
        spans=body["spans"],
        onset=body["onset"],
        chains=body["chains"],
        version=body["version"],
    )
    annotation = submit_annotation(
        study, seat_id, answer, based_on=body["revision"], stamp=_stamp(body), actor=request.user
    )
    assert annotation.assignment
    if annotation.assignment.purpose == Purpose.PRACTICE:
        return as_json({"url": reverse("feedback", args=[study.pk, seat_id])})
    if annotation.revision > 1:
        return as_json({"url": reverse("my_work", args=[study.pk])})
    return _next(request, study, annotation.assignment)


@study_view(Right.LABEL, "POST")
def skip(request: Request, study: Study, seat_id: int) -> HttpResponse:
    skip_assignment(study, seat_id, body_of(request, reason=str)["reason"], actor=request.user)
    return _next(request, study, access_assignment(request.user, study, seat_id))


@study_view(Right.LABEL, "POST")
def decline(request: Request, study: Study, seat_id: int) -> HttpResponse:
    decline_assignment(study, seat_id, actor=request.user)
    return _next(request, study, access_assignment(request.user, study, seat_id))


def _next(request: Request, study: Study, finished: Assignment) -> HttpResponse:
    training = finished.purpose if finished.purpose in TRAINING_PAGES else ""
    seat = claim_next(study, training=training, after=finished.item.post, actor=request.user)
    return as_json({"seat": _with_context(request, seat)} if seat else {"url": _queue_of(finished)})
