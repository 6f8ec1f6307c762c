"""What a rater sends about a post besides labels. It may come late, or twice."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from annotator.access import Right, access_assignment
from annotator.actions.labelling.questions import ask_senior, propose_breaks
from annotator.actions.privacy.redacting import mask_words
from annotator.actions.triage.flags import escalate
from annotator.domain.posts.segmentation import check_span
from annotator.domain.privacy.masking import MASK
from annotator.models import Item, Post, Study
from annotator.queries.labelling.similar import similar_sentences
from annotator.queries.posts.timelines import posts_of
from annotator.web.guards import Request, number_in, study_view
from annotator.web.labelling.payloads import (
    OPTIONAL_ID,
    Maybe,
    as_json,
    body_of,
    item_once_served,
)


def _message(item: Item, post_id: int | None) -> Post:
    return get_object_or_404(posts_of(item), pk=post_id or item.post_id)


@study_view(Right.LABEL, "POST")
def escalation(request: Request, study: Study, seat_id: int) -> HttpResponse:
    """The flag points at the sentence or the message that the rater was on."""
    item = item_once_served(request, study, seat_id)
    body = body_of(request, span=Maybe([int]), message=OPTIONAL_ID, key=Maybe(str))
    post = _message(item, body["message"])
    escalate(post, sentence=body["span"], key=body["key"] or "", actor=request.user)
    return as_json({})


@study_view(Right.LABEL, "POST")
def mask(request: Request, study: Study, seat_id: int) -> HttpResponse:
    item = item_once_served(request, study, seat_id)
    body = body_of(request, span=[int], message=OPTIONAL_ID)
    text = _message(item, body["message"]).text
    check_span(body["span"], text)
    words = text[slice(*body["span"])]
    if words.replace(MASK, "").strip():
        mask_words(posts_of(item), words, project_id=study.project_id, actor=request.user)
    return as_json({})


@study_view(Right.LABEL, "POST")
def ask(request: Request, study: Study, seat_id: int) -> HttpResponse:
    item = item_once_served(request, study, seat_id)
    body = body_of(request, span=Maybe([int]), text=Maybe(str), proposed=Maybe([[int]]))
    if body["proposed"]:
        propose_breaks(item, body["proposed"], actor=request.user)
    else:
        ask_senior(item, body["span"], body["text"] or "", actor=request.user)
    return as_json({})


@study_view(Right.LABEL)
def similar(request: Request, study: Study, seat_id: int) -> HttpResponse:
    item = access_assignment(request.user, study, seat_id).item
    span = number_in(request.GET, "start"), number_in(request.GET, "end")
    if (key := request.GET.get("key", "")) not in study.tree.by_key:
        raise Http404
    return as_json({"sentences": similar_sentences(item, span, key)})
