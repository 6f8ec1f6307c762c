"""Searching posts, and one post with its history."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, access_item, may, members_with, visible_annotations
from annotator.actions.calibration import make_gold
from annotator.actions.guide import add_example
from annotator.actions.queue import assign, prioritise
from annotator.domain.choices import keys_by_unit
from annotator.domain.errors import Refusal
from annotator.models import Event, Gold, Item, Split, Study, User
from annotator.queries.answers import has_rated, with_choices
from annotator.queries.search import matching_items
from annotator.queries.timelines import timeline_document
from annotator.web.forms import label_choices, text_area
from annotator.web.guards import PAGE_SIZE, Request, number_in, said, study_view
from annotator.web.middleware import back

MOST_COUNTED = 1000
SEARCHED_AT_ONCE = 200_000  # Words have no index, and this many take a quarter of a second.
ANY = [("", _("Any"))]


class SearchForm(forms.Form):
    text = forms.CharField(label=_("Words in the post"), max_length=200, required=False)
    label = forms.ChoiceField(label=_("Final label"), required=False)
    state = forms.ChoiceField(
        label=_("State"), choices=[*ANY, *Item.State.choices[1:]], required=False
    )
    rater = forms.ChoiceField(label=_("Rater"), required=False)
    author = forms.CharField(label=_("Author"), max_length=200, required=False)
    split = forms.ChoiceField(label=_("Split"), choices=[*ANY, *Split.choices], required=False)
    since = forms.DateField(
        label=_("Written from"), required=False, widget=forms.DateInput({"type": "date"})
    )
    until = forms.DateField(
        label=_("Written until"), required=False, widget=forms.DateInput({"type": "date"})
    )
    column = forms.CharField(label=_("Other column of the file"), max_length=200, required=False)
    value = forms.CharField(label=_("Its value"), max_length=200, required=False)

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        fields: Any = self.fields
        fields["label"].choices = ANY + label_choices(study.tree)
        fields["rater"].choices = [
            *ANY,
            *study.project.memberships.values_list("user", "user__name"),
        ]
        if not may(study, Right.MANAGE):
            del fields["column"], fields["value"]
        if not may(study, Right.REVIEW):
            del fields["rater"], fields["author"], fields["split"]
            fields["state"].choices = [*ANY, ("open", _("Not final yet")), ("final", _("Final"))]


@study_view(Right.READ, "GET", "POST")
def posts(request: Request, study: Study) -> HttpResponse:
    """Searches are posted, since their words are a post's and must stay out of URLs and logs."""
    form = SearchForm(request.POST, study)
    items = (
        matching_items(request.user, study, form.cleaned_data)
        if form.is_valid()
        else study.items.none()
    )
    if action := request.POST.get("bulk"):
        _change_queue(request, study, items, action)
    start, rest = _searched_range(request, study) if form.data.get("text") else (0, None)
    if (start or rest) and form.is_valid():
        among = {"among": (start, rest - 1 if rest else 2**62)}
        items = matching_items(request.user, study, form.cleaned_data | among)
    page = max(number_in(request.POST, "page"), 1)
    skipped = (page - 1) * PAGE_SIZE
    ids = list(
        items.order_by("pk").values_list("pk", flat=True)[skipped : skipped + MOST_COUNTED + 1]
    )
    shown = (
        Item.objects.filter(pk__in=ids[:PAGE_SIZE])
        .select_related("post__author", "final")
        .prefetch_related("final__marks")
    )
    context = {
        "form": form,
        "rows": [
            (item, sorted({key for _, key in item.final.choices}) if item.final else None)
            for item in shown.order_by("pk")
        ],
        "found": skipped + min(len(ids), MOST_COUNTED),
        "has_many": len(ids) > MOST_COUNTED,
        "start": start,
        "rest": rest,
        "searched": SEARCHED_AT_ONCE,
        "previous": page - 1,
        "next": page + 1 if len(ids) > PAGE_SIZE else None,
        "raters": members_with(study.project_id, Right.LABEL).select_related("user"),
    }
    return render(request, "posts/search.html", context)


def _searched_range(request: Request, study: Study) -> tuple[int, int | None]:
    """Return the first post to read, and the first that is left for the next request."""
    start = number_in(request.POST, "further") or number_in(request.POST, "start") * (
        "page" in request.POST
    )
    ids = study.project.posts.filter(pk__gte=start).order_by("pk").values_list("pk", flat=True)
    return start, ids[SEARCHED_AT_ONCE:].first()


def _change_queue(request: Request, study: Study, items: Any, action: str) -> None:
    if ticked := [pk for pk in request.POST.getlist("item") if pk.isdecimal()]:
        items = items.filter(pk__in=ticked)
    try:
        if action == "assign":
            rater = get_object_or_404(User, pk=number_in(request.POST, "assignee"))
            count = assign(study, items, rater, actor=request.user)
        else:
            count = prioritise(study, items, actor=request.user)
    except Refusal as refusal:
        messages.error(request, said(refusal))
    else:
        messages.success(request, _("Posts moved in the queue: %(count)s.") % {"count": count})


class GoldForm(forms.Form):
    use = forms.ChoiceField(
        label=_("Use"), choices=[*Gold.Use.choices, ("", _("Not gold"))], required=False
    )
    explanation = forms.CharField(
        label=_("Explanation for the rater"), widget=text_area(3), required=False, max_length=2000
    )


@study_view(Right.READ)
def post(request: Request, study: Study, item_id: int) -> HttpResponse:
    item = access_item(request.user, study, item_id)
    count, gold = len(item.spans), getattr(item, "gold", None)
    visible = with_choices(visible_annotations(request.user, study).filter(item=item))
    answers = {f"annotation:{one.pk}": one for one in visible}
    events = Event.objects.filter(item_id=item.pk).select_related("actor").order_by("pk")
    history = [(event, answers.pop(event.target, None)) for event in events]
    history = [*((None, imported) for imported in answers.values()), *history]  # type: ignore[list-item]
    raters = list(
        dict.fromkeys(
            item.assignments.exclude(rater=None)
            .order_by("number", "pk")
            .values_list("rater", flat=True)
        )
    )

    def entry(event: Event | None, answer: Any) -> dict[str, Any]:
        person = event.actor if event else answer.author
        number = raters.index(person.pk) + 1 if person and person.pk in raters else 0
        labels = answer and list(
            zip(item.sentences, keys_by_unit(answer.choices_on(item), count), strict=True)
        )
        return {
            "event": event,
            "answer": answer,
            "labels": labels,
            "person": person,
            "number": number,
        }

    final = keys_by_unit(item.final.choices_on(item), count) if item.final else [None] * count
    context: dict[str, Any] = {
        "item": item,
        "rows": list(zip(item.sentences, final, strict=True)),
        "history": [entry(*step) for step in history] if may(study, Right.REVIEW) else [],
        "has_rated": has_rated(request.user, item),
        "gold": GoldForm(
            initial={"use": gold.use, "explanation": gold.explanation}
            if gold
            else {"explanation": item.final and item.final.note}
        ),
        "is_gold": bool(gold),
    }
    if study.is_timeline:  # A junior may still revise, so the model's view stays out of it.
        shows_model = may(study, Right.REVIEW) and not context["has_rated"]
        context["timeline"] = timeline_document(item, shows_model=shows_model) | {
            "language": item.post.language,
            "final_onset": item.final and item.final.onset,
        }
    return render(request, "posts/post.html", context)


@study_view(Right.REVIEW, "POST")
def gold(request: Request, study: Study, item_id: int) -> HttpResponse:
    item, form = access_item(request.user, study, item_id), GoldForm(request.POST)
    if form.is_valid():
        make_gold(item, **form.cleaned_data, actor=request.user)
        messages.success(request, _("Saved."))
    return back(request)


@study_view(Right.REVIEW, "POST")
def example(request: Request, study: Study, item_id: int) -> HttpResponse:
    item = access_item(request.user, study, item_id)
    add_example(
        item, number_in(request.POST, "unit"), request.POST.get("key", ""), actor=request.user
    )
    messages.success(
        request, _("Added to the guide’s draft. Publish the draft for raters to see it.")
    )
    return back(request)
