"""The desk at which a senior settles one post."""

from collections.abc import Sequence
from typing import Any, TypedDict

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, access_item
from annotator.actions.labelling import reviewing
from annotator.domain.choices import Span, choices_in, keys_by_unit
from annotator.domain.pathways.chains import Chains, carried_chains
from annotator.domain.posts.segmentation import check_spans, spans_from_lines, with_replacement
from annotator.models import Annotation, Item, Split, Study
from annotator.queries.labelling.answers import (
    item_version,
    last_settled,
    latest_answers,
    present_choices,
)
from annotator.queries.labelling.comparing import Row, side_by_side
from annotator.queries.labelling.reviews import may_decide
from annotator.queries.posts.timelines import timeline_document
from annotator.queries.privacy.showing import shown
from annotator.web.forms import text_area
from annotator.web.guards import Request, attempt, posted, study_view
from annotator.web.labelling.payloads import OPTIONAL_ID, Maybe, as_json, body_of
from annotator.web.labelling.review_lists import filtered_disputes
from annotator.web.posts.conversations import earlier_for


class DeskDocument(TypedDict):
    version: str
    spans: Sequence[Span]
    text: str
    language: str
    sides: list[list[list[str]]]  # For each sentence, each rater's keys.
    labels: list[list[str] | None]  # What is settled already.
    offered: list[list[str] | None]  # What was settled on other sentence breaks.
    is_final: bool
    timeline: Any
    onsets: list[int | None]
    onset: int | None
    chains: Chains | None
    chain_sides: list[Chains | None]


def _document(
    item: Item, answers: Sequence[Annotation], rows: Sequence[Row], earlier: Annotation | None
) -> DeskDocument:
    labels: list[list[str] | None]
    offered: list[list[str] | None] = [None] * len(rows)
    if earlier:
        sides = [row.sides[0] for row in side_by_side(item, [earlier])]
        labels = [None if side.is_carried else side.keys for side in sides]
        offered = [side.keys if side.is_carried else None for side in sides]
    else:  # What everyone gave is settled already. One answer alone is not agreement.
        labels = [row.sides[0].keys if len(answers) > 1 and not row.kind else None for row in rows]
    return {
        "version": item_version(item),
        "spans": item.spans,
        "text": shown(item.post),
        "language": item.post.language,
        "sides": [[side.keys for side in row.sides] for row in rows],
        "labels": labels,
        "offered": offered,
        "is_final": item.state == Item.State.FINAL,
        "timeline": timeline_document(item, shows_model=item.post.split != Split.TEST)
        if item.study.is_timeline
        else None,
        "chains": carried_chains(earlier.chains, earlier.spans, item.spans) if earlier else None,
        "chain_sides": [carried_chains(one.chains, one.spans, item.spans) for one in answers],
        "onsets": [answer.onset for answer in answers],
        "onset": earlier.onset if earlier else None,
    }


@study_view(Right.REVIEW)
def review_item(request: Request, study: Study, item_id: int) -> HttpResponse:
    item = access_item(request.user, study, item_id)
    is_decidable = item.state in (Item.State.DISPUTED, Item.State.FINAL)
    if not is_decidable or not may_decide(request.user, item):
        return redirect("post", study.pk, item.pk)
    answers, earlier = latest_answers(item), last_settled(item)
    rows = side_by_side(item, answers)
    if item.dispute == Item.Dispute.ONSET:
        rows = [rows[0]._replace(kind=item.dispute)]
    prediction = getattr(item, "prediction", None)
    has_model = bool(prediction and not prediction.failure)
    suggested = present_choices(prediction, item) if prediction else set()
    context = {
        "item": item,
        "rows": rows,
        "answers": answers,
        "settled": earlier,
        "settled_rows": side_by_side(item, [earlier]) if earlier else None,
        "earlier": earlier_for(request, item.post),
        "model": keys_by_unit(suggested, len(rows)) if has_model else None,
        "skips": item.assignments.filter(status="skipped", purpose="work", round=item.round),
        "questions": item.questions.order_by("pk"),
        "desk": _document(item, answers, rows, earlier),
    }
    return render(request, "labelling/review/desk.html", context)


@study_view(Right.REVIEW, "POST")
def decide(request: Request, study: Study, item_id: int) -> HttpResponse:
    """The reply names the next dispute that the page's filters allow."""
    item = access_item(request.user, study, item_id)
    body = body_of(
        request, labels=[[str]], reason=str, version=str, onset=OPTIONAL_ID, chains=Maybe([[int]])
    )
    reviewing.adjudicate(
        item,
        choices_in(body["labels"]),
        reason=body["reason"],
        onset=body["onset"],
        chains=body["chains"],
        based_on=body["version"],
        actor=request.user,
    )
    waiting = filtered_disputes(request, study)[1]
    following = waiting.filter(pk__gt=item.pk).first() or waiting.first()
    url = (
        reverse("review_item", args=[study.pk, following.pk], query=request.GET)
        if following
        else reverse("review_queue", args=[study.pk], query=request.GET)
    )
    return as_json({"url": url})


def _tell_of_paused_gold(request: Request, item: Item) -> None:
    if item.final_id and hasattr(item, "gold"):
        messages.info(request, _("This post is paused as a gold item until a senior decides it."))


@study_view(Right.REVIEW, "POST")
def reopen(request: Request, study: Study, item_id: int) -> HttpResponse:
    item = access_item(request.user, study, item_id)
    reviewing.reopen_item(item, based_on=request.POST.get("version"), actor=request.user)
    _tell_of_paused_gold(request, item)
    return redirect("review_item", study.pk, item_id)


@study_view(Right.REVIEW, "POST")
def set_aside(request: Request, study: Study, item_id: int) -> HttpResponse:
    item = access_item(request.user, study, item_id)
    reviewing.set_aside(item, based_on=request.POST.get("version"), actor=request.user)
    messages.success(request, _("The post is set aside. You can bring it back under “Set aside”."))
    return redirect("review_queue", study.pk)


@study_view(Right.REVIEW, "POST")
def cut(request: Request, study: Study, item_id: int) -> HttpResponse:
    """Split or join sentences without leaving the desk."""
    item = access_item(request.user, study, item_id)
    body = body_of(request, proposed=[[int]], version=str)
    check_spans(body["proposed"], item.post.text, is_whole=False)
    spans = with_replacement(item.spans, body["proposed"])
    reviewing.change_sentences(item, spans, based_on=body["version"], actor=request.user)
    _tell_of_paused_gold(request, item)
    return as_json({})


class BreaksForm(forms.Form):
    lines = forms.CharField(label=_("One sentence on each line"), widget=text_area(14))
    version = forms.CharField(widget=forms.HiddenInput)


@study_view(Right.REVIEW, "GET", "POST")
def sentence_breaks(request: Request, study: Study, item_id: int) -> HttpResponse:
    item = access_item(request.user, study, item_id)
    lines = "\n".join(" ".join(shown(item.post, sentence).split()) for sentence in item.sentences)
    form = BreaksForm(posted(request), initial={"lines": lines, "version": item_version(item)})

    def change(lines: str, version: str) -> HttpResponse:
        reviewing.change_sentences(
            item, spans_from_lines(lines, item.post.text), based_on=version, actor=request.user
        )
        messages.success(request, _("The sentence breaks are changed."))
        _tell_of_paused_gold(request, item)
        return redirect("review_item", study.pk, item.pk)

    intro = _(
        "Add a line break to split a sentence, or remove one to merge two. The old labels become "
        "suggestions for the new sentences. A final post returns to review."
    )
    page = {"title": _("Sentence breaks"), "intro": intro, "button": _("Save"), "form": form}
    return attempt(form, change) or render(request, "form_page.html", page)
