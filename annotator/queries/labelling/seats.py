"""A seat as its rater sees it. Nothing here comes from another rater."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, TypedDict

from annotator.domain.choices import Choice, Span, carry_over, keys_by_unit
from annotator.domain.labelling.drafts import Draft, View, changed_parts, draft_on
from annotator.domain.pathways.chains import Chains, carried_chains
from annotator.models import Assignment, Item, Membership, Post, Split, Study
from annotator.queries.labelling.answers import successors_of, view_of
from annotator.queries.labelling.eligibility import must_qualify, unread_by
from annotator.queries.posts.timelines import timeline_document
from annotator.queries.privacy.masks import mask_kinds
from annotator.queries.privacy.showing import shown


class SeatDocument(TypedDict):
    id: int
    item: int
    text: str
    masks: dict[str, str]
    language: str
    spans: Sequence[Span]
    version: str
    scheme: str
    revision: int
    purpose: str
    suggestions: list[list[str]] | None
    reasons: list[str]
    likely: list[list[str]]
    suggested_chains: Chains | None
    why_no_suggestions: str
    stamp: str
    draft: Draft | None
    changed: list[str]  # The parts of the view that have changed since the draft was made.
    successors: dict[str, str]  # Of the draft's retired keys.
    notice: str
    timeline: Any


def content_notice(seat: Assignment) -> str:
    """Why the post opens behind a notice: "flagged", "unscored", or "" if it does not."""
    post = seat.item.post
    if post.is_flagged or (seat.is_sensitive and post.risk is not None):
        return "flagged"
    return "unscored" if post.risk is None else ""


def kinds_by_start(post: Post) -> dict[str, str]:
    """What each run of masks hides, by its offset."""
    return {str(start): kind for start, _, kind in mask_kinds(post)}


def seat_document(seat: Assignment) -> SeatDocument:
    item, spans, view = seat.item, seat.item.spans, view_of(seat.item)
    draft = seat.draft or _latest_revision(seat, view)
    offer = None if seat.is_held_back else seat.shown
    suggested = (
        carry_over({Choice(*pair) for pair in offer["choices"]}, offer["spans"], spans)
        if offer
        else set()
    )
    reason = "" if offer else _why_no_suggestions(seat)
    return {
        "id": seat.pk,
        "item": item.pk,
        "text": shown(item.post),
        "masks": kinds_by_start(item.post),
        "language": item.post.language,
        "spans": spans,
        "revision": seat.revision,
        # Gold among normal work must look like normal work.
        "purpose": "work" if seat.purpose == Assignment.Purpose.GOLD else seat.purpose,
        "suggestions": keys_by_unit(
            (c for c in suggested if c.key in seat.study.tree.by_key), len(spans)
        )
        if offer
        else None,
        "reasons": [shown(item.post, reason) for reason in offer["reasons"]]
        if offer and offer["spans"] == spans
        else [],
        "suggested_chains": carried_chains(offer.get("chains"), offer["spans"], spans)
        if offer
        else None,
        "likely": offer.get("likely", []) if offer and offer["spans"] == spans else [],
        "why_no_suggestions": "no_model"
        if reason == "unanswered" and seat.study.is_timeline
        else reason,
        "stamp": seat.draft_stamp,
        "draft": draft and draft_on(draft, spans, seat.study.tree.by_key),
        "version": view.version,
        "changed": changed_parts(draft.get("version") or view.version, view.version)
        if draft
        else [],
        "successors": successors_of(seat.study, chain(*draft["labels"])) if draft else {},
        "notice": content_notice(seat),
        "timeline": timeline_document(item, shows_model=not reason or reason == "unanswered")
        if seat.study.is_timeline
        else None,
        "scheme": str(seat.study.scheme_id),
    }


def _latest_revision(seat: Assignment, view: View) -> Draft | None:
    if not seat.revision:
        return None
    answer = seat.annotations.get(revision=seat.revision)
    labels = keys_by_unit(answer.choices, len(answer.spans))
    return {
        "labels": labels,
        "decided": [True] * len(labels),
        "spans": answer.spans,
        "unsure": answer.unsure,
        "note": answer.note,
        "onset": answer.onset,
        "chains": answer.chains,
        "seconds": 0,
        "revision": seat.revision,
        "version": view._replace(guide=answer.scheme_id, sentences=answer.spans).version,
    }


def _why_no_suggestions(seat: Assignment) -> str:
    study, prediction = seat.study, getattr(seat.item, "prediction", None)
    reasons = {
        "training": seat.purpose in (Assignment.Purpose.PRACTICE, Assignment.Purpose.QUALIFYING),
        "off": not study.shows_suggestions,
        "test": seat.item.post.split == Split.TEST,
        "held_back": seat.is_held_back or seat.purpose == Assignment.Purpose.GOLD,
        "unanswered": bool(prediction and prediction.failure),
        study.suggestion_problem or "pending": True,
    }
    return next(reason for reason, applies in reasons.items() if applies)


def why_no_seat(study: Study, member: Membership) -> str:
    if must_qualify(study, member):
        return "unqualified"
    if study.items.filter(state=Item.State.SCREENING).exists():
        return "screening"
    seats = study.assignments.filter(rater=member.user_id)
    own = seats.values("item")
    if (
        study.assignments.filter(status="waiting", is_sensitive=True)
        .exclude(item__in=own)
        .exclude(language__in=unread_by(member))
        .exists()
        or seats.filter(status="reserved", purpose="work").exists()
    ):
        return "flagged"
    if (
        study.assignments.filter(status__in=["claimed", "reserved"], purpose="work")
        .exclude(item__in=own)
        .exists()
    ):
        return "held"
    return "done" if study.items.exists() else "empty"
