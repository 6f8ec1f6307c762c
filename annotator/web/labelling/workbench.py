"""The labelling screen, and what its script calls."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotator.access import Right, access_assignment
from annotator.actions.labelling.answering import (
    Answer,
    DraftStamp,
    ask_senior,
    can_change,
    decline_assignment,
    save_draft,
    skip_assignment,
    submit_annotation,
)
from annotator.actions.labelling.queue import claim_next
from annotator.actions.privacy.redacting import mask_words
from annotator.actions.triage.flags import escalate
from annotator.domain.choices import choices_in
from annotator.models import Assignment, Role, Study
from annotator.queries.labelling.calibration import must_qualify, standing
from annotator.queries.labelling.seats import seat_document, why_no_seat
from annotator.queries.labelling.similar import similar_sentences
from annotator.queries.posts.timelines import posts_of
from annotator.queries.studies.schemes import has_guide_changed
from annotator.web.guards import Request, number_in, study_view
from annotator.web.labelling.payloads import NUMBER, OPTIONAL_ID, as_json, body_of
from annotator.web.wording import WORDS

Purpose = Assignment.Purpose
DRAFT = {
    "labels": [[str]],
    "spans": [[int]],
    "unsure": [int],
    "note": str,
    "seconds": NUMBER,
    "revision": int,
    "onset": OPTIONAL_ID,
}
STAMP = {"tab": str, "sequence": int, "based_on": str}
LONGEST_SECONDS = 3600


@study_view(Right.LABEL)
def workbench(request: Request, study: Study, seat_id: int | None = None) -> HttpResponse:
    """With a seat, reopen earlier work; otherwise take the next post."""
    seat = (
        access_assignment(request.user, study, seat_id)
        if seat_id
        else claim_next(study, actor=request.user)
    )
    if not seat:
        is_barred = study.role == Role.JUNIOR and must_qualify(study, request.user)
        why = "unqualified" if is_barred else why_no_seat(study, request.user)
        return render(request, "labelling/workbench/empty.html", {"why": why})
    if not can_change(seat):
        return redirect("feedback", study.pk, seat.pk)
    if seat_id:  # Claiming has audited the others.
        request.shown_posts.add(seat.item.post_id)
    context = {
        "seat": seat_document(seat),
        "skip_reasons": Assignment.SkipReason.choices,
        "no_suggestions": WORDS["no_suggestions"],
        "standing": standing(study, request.user),
        "has_guide_changed": has_guide_changed(study, request.user),
    }
    return render(request, "labelling/workbench/page.html", context)


def _stamp(body: dict[str, Any]) -> DraftStamp:
    tab = "".join(filter(str.isalnum, body.pop("tab")))[:30]
    return DraftStamp(tab, body.pop("sequence") % 10**9, body.pop("based_on"))


@study_view(Right.LABEL, "POST")
def draft(request: Request, study: Study, seat_id: int) -> HttpResponse:
    body = body_of(request, **DRAFT, **STAMP, decided=[bool])
    stamp = _stamp(body)
    save_draft(study, seat_id, body, stamp=stamp, actor=request.user)
    return as_json({"stamp": str(stamp)})


@study_view(Right.LABEL, "POST")
def submit(request: Request, study: Study, seat_id: int) -> HttpResponse:
    """Submit and take the next post, in one round trip."""
    body = body_of(request, **DRAFT, **STAMP)
    seconds = min(max(body["seconds"], 0), LONGEST_SECONDS)
    answer = Answer(
        choices_in(body["labels"]),
        body["unsure"],
        body["note"],
        seconds,
        body["spans"],
        body["onset"],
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


@study_view(Right.LABEL, "POST")
def escalation(request: Request, study: Study, seat_id: int) -> HttpResponse:
    """The flag points at the sentence or the message that the rater was on."""
    item, body = (
        access_assignment(request.user, study, seat_id).item,
        body_of(request, unit=int, message=OPTIONAL_ID),
    )
    post = get_object_or_404(posts_of(item), pk=body["message"] or item.post_id)
    is_sentence = study.tree.level == "sentence" and 0 <= body["unit"] < len(item.spans)
    escalate(post, sentence=item.spans[body["unit"]] if is_sentence else None, actor=request.user)
    return as_json({})


@study_view(Right.LABEL, "POST")
def mask(request: Request, study: Study, seat_id: int) -> HttpResponse:
    posts = posts_of(access_assignment(request.user, study, seat_id).item)
    mask_words(
        posts, body_of(request, words=str)["words"], project_id=study.project_id, actor=request.user
    )
    return as_json({"seat": seat_document(access_assignment(request.user, study, seat_id))})


def _next(request: Request, study: Study, finished: Assignment) -> HttpResponse:
    if (
        finished.purpose == Purpose.QUALIFYING
        and study.qualifications.filter(rater=request.user, attempt=finished.round).exists()
    ):
        return as_json({"url": reverse("practice", args=[study.pk])})
    seat = claim_next(study, actor=request.user)
    if not seat:
        return as_json({"url": reverse("workbench", args=[study.pk])})
    return as_json({"seat": seat_document(seat)})


@study_view(Right.LABEL, "POST")
def ask(request: Request, study: Study, seat_id: int) -> HttpResponse:
    seat = access_assignment(request.user, study, seat_id)
    ask_senior(seat, **body_of(request, kind=str, unit=int, text=str), actor=request.user)
    return as_json({})


@study_view(Right.LABEL)
def similar(request: Request, study: Study, seat_id: int) -> HttpResponse:
    item, unit = (
        access_assignment(request.user, study, seat_id).item,
        number_in(request.GET, "unit"),
    )
    key = request.GET.get("key", "")
    if unit >= len(item.spans) or key not in study.tree.by_key:
        raise Http404
    return as_json({"sentences": similar_sentences(item, unit, key)})
