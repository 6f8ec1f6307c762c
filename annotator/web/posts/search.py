"""Searching posts, and moving those found in the queue."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, may, members_with
from annotator.actions.labelling.steering import assign, prioritise
from annotator.domain.errors import Refusal
from annotator.models import Item, Split, Study, User
from annotator.queries.posts.search import matching_items
from annotator.web.forms import ANY, label_choices
from annotator.web.guards import PAGE_SIZE, Request, number_in, said, study_view

MOST_COUNTED = 1000

SEARCHED_AT_ONCE = 125_000  # Words have no index, and this many take about a fifth of a second.


class SearchForm(forms.Form):
    text = forms.CharField(label=_("Words in the post"), max_length=200, required=False)
    label = forms.ChoiceField(label=_("Final label"), required=False)
    state = forms.ChoiceField(
        label=_("State"), choices=[ANY, *Item.State.choices[1:]], required=False
    )
    rater = forms.ChoiceField(label=_("Rater"), required=False)
    author = forms.CharField(label=_("Author"), max_length=200, required=False)
    split = forms.ChoiceField(label=_("Split"), choices=[ANY, *Split.choices], required=False)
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
        fields["label"].choices = [ANY, *label_choices(study.tree)]
        fields["rater"].choices = [
            ANY,
            *study.project.memberships.values_list("user", "user__name"),
        ]
        if not may(study, Right.MANAGE):
            del fields["column"], fields["value"]
        if not may(study, Right.REVIEW):
            del fields["rater"], fields["author"], fields["split"]
            fields["state"].choices = [ANY, ("open", _("Not final yet")), ("final", _("Final"))]


@study_view(Right.READ, "GET", "POST")
def posts(request: Request, study: Study) -> HttpResponse:
    """Searches are posted, since their words are a post's and must stay out of URLs and logs."""
    form = SearchForm(request.POST, study)
    items = study.items.none()
    if form.is_valid():
        try:
            items = matching_items(request.user, study, form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, said(refusal))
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
