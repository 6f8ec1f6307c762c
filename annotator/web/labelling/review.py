"""The queue of disputes, and the desk at which one is settled."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, access_item, visible_annotations
from annotator.actions.labelling import reviewing
from annotator.domain.choices import choices_in, keys_by_unit
from annotator.domain.posts.segmentation import spans_from_lines
from annotator.models import Item, Mark, Split, Study
from annotator.queries.labelling import reviews
from annotator.queries.labelling.answers import has_rated, item_version
from annotator.queries.posts.timelines import timeline_document
from annotator.web.forms import ANY, label_choices, offer, text_area
from annotator.web.guards import Request, attempt, page_of, posted, study_view
from annotator.web.labelling.payloads import OPTIONAL_ID, as_json, body_of


class QueueFilter(forms.Form):
    dispute = forms.ChoiceField(
        label=_("Kind"), choices=[ANY, *Item.Dispute.choices], required=False
    )
    label = forms.ChoiceField(label=_("Label"), required=False)
    language = forms.ChoiceField(
        label=_("Language"),
        choices=[ANY, ("zh", "中文"), ("en", "English"), ("es", "Español")],
        required=False,
    )
    unsure = forms.BooleanField(label=_("A rater was unsure"), required=False)


def _filtered_disputes(request: Request, study: Study) -> tuple[QueueFilter, Any]:
    form = QueueFilter(request.GET)
    offer(form, "label", [ANY, *label_choices(study.tree)])
    wanted = form.cleaned_data if form.is_valid() else {}
    items = reviews.disputed_items(request.user, study)
    if wanted.get("dispute"):
        items = items.filter(dispute=wanted["dispute"])
    if wanted.get("language"):
        items = items.filter(post__language=wanted["language"])
    if key := wanted.get("label"):
        marks = Mark.under(key)
        items = items.filter(pk__in=marks.values("annotation__item"))
    if wanted.get("unsure"):
        items = items.filter(
            pk__in=study.items.filter(annotations__unsure__0__isnull=False).values("pk")
        )
    return form, items


@study_view(Right.REVIEW)
def review_queue(request: Request, study: Study) -> HttpResponse:
    form, items = _filtered_disputes(request, study)
    context = {
        "form": form,
        "page": page_of(request, items.select_related("post")),
        "question_count": reviews.open_questions(study).count(),
    }
    return render(request, "labelling/review/queue.html", context)


@study_view(Right.REVIEW)
def review_item(request: Request, study: Study, item_id: int) -> HttpResponse:
    item = access_item(request.user, study, item_id)
    if item.state not in (Item.State.DISPUTED, Item.State.FINAL) or has_rated(request.user, item):
        return redirect("post", study.pk, item.pk)
    answers = reviews.answers_shown_to(request.user, item)
    settled = visible_annotations(request.user, study).filter(item=item).exclude(kind="rating")
    earlier = item.final or (
        settled.order_by("pk").last() if item.dispute == Item.Dispute.REOPENED else None
    )
    rows = reviews.side_by_side(
        item.post.text, item.spans, [answer.choices_on(item) for answer in answers]
    )
    prediction = getattr(item, "prediction", None)
    count = len(rows)
    suggested = (
        keys_by_unit(prediction.choices_on(item), count)
        if prediction and not prediction.failure
        else None
    )
    if earlier:
        start: list[Any] = keys_by_unit(earlier.choices_on(item), count)
    else:  # What everyone gave is settled already. One answer alone is not agreement.
        start = [row["sides"][0] if len(answers) > 1 and not row["kind"] else None for row in rows]
    if item.dispute == Item.Dispute.ONSET:
        start, rows[0]["kind"] = [None], "onset"
    for unit, row in enumerate(rows):
        row["model"] = suggested[unit] if suggested else None
        row["cells"] = [
            (keys, unit in answer.unsure and answer.spans == item.spans)
            for keys, answer in zip(row["sides"], answers, strict=True)
        ]
    context = {
        "item": item,
        "rows": rows,
        "answers": answers,
        "has_model": bool(suggested),
        "skips": item.assignments.filter(status="skipped", round=item.round),
        "questions": item.questions.order_by("pk"),
        "desk": {
            "labels": start,
            "sides": [row["sides"] for row in rows],
            "version": item_version(item),
            "timeline": timeline_document(item, shows_model=item.post.split != Split.TEST)
            if study.is_timeline
            else None,
            "language": item.post.language,
            "onsets": [answer.onset for answer in answers],
            "onset": earlier and earlier.onset,
        },
    }
    return render(request, "labelling/review/desk.html", context)


@study_view(Right.REVIEW, "POST")
def decide(request: Request, study: Study, item_id: int) -> HttpResponse:
    item, body = (
        access_item(request.user, study, item_id),
        body_of(request, labels=[[str]], reason=str, version=str, onset=OPTIONAL_ID),
    )
    reviewing.adjudicate(
        item,
        choices_in(body["labels"]),
        reason=body["reason"],
        onset=body["onset"],
        based_on=body["version"],
        actor=request.user,
    )
    if item.state == Item.State.FINAL:
        return as_json({"url": reverse("post", args=[study.pk, item.pk])})
    waiting = _filtered_disputes(request, study)[1]
    following = waiting.filter(pk__gt=item.pk).first() or waiting.first()
    url = (
        reverse("review_item", args=[study.pk, following.pk])
        if following
        else reverse("review_queue", args=[study.pk])
    )
    return as_json({"url": f"{url}?{request.GET.urlencode()}".rstrip("?")})


@study_view(Right.REVIEW, "POST")
def reopen(request: Request, study: Study, item_id: int) -> HttpResponse:
    reviewing.reopen_item(access_item(request.user, study, item_id), actor=request.user)
    return redirect("review_item", study.pk, item_id)


@study_view(Right.REVIEW, "POST")
def set_aside(request: Request, study: Study, item_id: int) -> HttpResponse:
    reviewing.set_aside(access_item(request.user, study, item_id), actor=request.user)
    return redirect("review_queue", study.pk)


class BreaksForm(forms.Form):
    lines = forms.CharField(label=_("One sentence on each line"), widget=text_area(14))
    version = forms.CharField(widget=forms.HiddenInput)


@study_view(Right.REVIEW, "GET", "POST")
def sentence_breaks(request: Request, study: Study, item_id: int) -> HttpResponse:
    item = access_item(request.user, study, item_id)
    request.shown_posts.add(item.post_id)
    lines = "\n".join(" ".join(sentence.split()) for sentence in item.sentences)
    form = BreaksForm(posted(request), initial={"lines": lines, "version": item_version(item)})

    def change(lines: str, version: str) -> HttpResponse:
        reviewing.change_sentences(
            item, spans_from_lines(lines, item.post.text), based_on=version, actor=request.user
        )
        messages.success(
            request, _("The breaks are changed, and the labels carried over. Check them.")
        )
        return redirect("review_item", study.pk, item.pk)

    intro = _(
        "Add a line break to split a sentence, or remove one to merge two. Each new sentence keeps "
        "the labels of all that it overlaps. A final post returns to review."
    )
    page = {"title": _("Sentence breaks"), "intro": intro, "button": _("Save"), "form": form}
    return attempt(form, change) or render(request, "form_page.html", page)
