"""A seat as its rater sees it. Nothing here comes from another rater."""

from typing import Any

from annotator.domain.choices import Choice, carry_over, choices_in, keys_by_unit
from annotator.models import Assignment, Item, Split, Study, User
from annotator.queries.posts.timelines import timeline_document


def content_notice(seat: Assignment) -> str:
    """Why the post opens behind a notice: "flagged", "unscored", or "" if it does not."""
    post = seat.item.post
    if post.is_flagged or (seat.is_sensitive and post.risk is not None):
        return "flagged"
    return "unscored" if post.risk is None else ""


def seat_document(seat: Assignment) -> dict[str, Any]:
    item, spans = seat.item, seat.item.spans
    shown = None if seat.is_held_back else seat.shown
    suggested = (
        carry_over({Choice(*pair) for pair in shown["choices"]}, shown["spans"], spans)
        if shown
        else set()
    )
    reason = "" if shown else _why_no_suggestions(seat)
    return {
        "id": seat.pk,
        "item": item.pk,
        "text": item.post.text,
        "language": item.post.language,
        "spans": spans,
        "revision": seat.revision,
        # Gold among normal work must look like normal work.
        "purpose": "work" if seat.purpose == Assignment.Purpose.GOLD else seat.purpose,
        "suggestions": keys_by_unit(
            (c for c in suggested if c.key in seat.study.tree.by_key), len(spans)
        )
        if shown
        else None,
        "reasons": shown["reasons"] if shown and shown["spans"] == spans else [],
        "why_no_suggestions": "no_model"
        if reason == "unanswered" and seat.study.is_timeline
        else reason,
        "stamp": seat.draft_stamp,
        "draft": _on_sentences(seat.draft or _latest_revision(seat), spans),
        "notice": content_notice(seat),
        "timeline": timeline_document(item, shows_model=not reason or reason == "unanswered")
        if seat.study.is_timeline
        else None,
        "scheme": str(seat.study.scheme_id),
    }


def _on_sentences(draft: dict[str, Any] | None, spans: list) -> dict[str, Any] | None:
    """After a senior moved the breaks, carry the labels over and ask about the moved sentences."""
    if not draft or draft["spans"] == spans:
        return draft
    old = [span for span in draft["spans"] if len(span) == 2]
    choices = choices_in(draft["labels"][: len(old)])
    decided = [span for span, is_decided in zip(old, draft["decided"], strict=False) if is_decided]
    unsure = carry_over(
        {Choice(unit, "") for unit in draft["unsure"] if 0 <= unit < len(old)}, old, spans
    )
    return draft | {
        "labels": keys_by_unit(carry_over(choices, old, spans), len(spans)),
        "decided": [span in decided for span in spans],
        "unsure": sorted(unit for unit, _ in unsure),
    }


def _latest_revision(seat: Assignment) -> dict[str, Any] | None:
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
        "seconds": 0,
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


def why_no_seat(study: Study, rater: User) -> str:
    if study.items.filter(state=Item.State.SCREENING).exists():
        return "screening"
    own = rater.assignments.filter(study=study).values("item")
    if study.assignments.filter(status="waiting", is_sensitive=True).exclude(item__in=own).exists():
        return "flagged"
    if (
        study.assignments.filter(status__in=["claimed", "reserved"], purpose="work")
        .exclude(item__in=own)
        .exists()
    ):
        return "held"
    return "done" if study.items.exists() else "empty"
