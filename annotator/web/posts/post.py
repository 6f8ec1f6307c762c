"""One post with its history."""

from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, access_item, may, visible_annotations
from annotator.actions.labelling.calibration import make_gold
from annotator.actions.studies.guide import add_example
from annotator.domain.choices import keys_by_unit
from annotator.domain.pathways.chains import can_chain
from annotator.models import Annotation, Event, Gold, Study, User
from annotator.queries.labelling.answers import has_rated, item_version, with_choices
from annotator.queries.labelling.reviews import may_decide
from annotator.queries.posts.timelines import timeline_document
from annotator.web.forms import text_area
from annotator.web.guards import Request, number_in, study_view
from annotator.web.middleware import back
from annotator.web.posts.conversations import earlier_for


class GoldForm(forms.Form):
    use = forms.ChoiceField(
        label=_("Use"), choices=[*Gold.Use.choices, ("", _("Not gold"))], required=False
    )
    explanation = forms.CharField(
        label=_("Explanation for the rater"), widget=text_area(3), required=False, max_length=2000
    )


class Step(NamedTuple):
    event: Event | None  # None for an imported answer.
    answer: Annotation | None
    labels: list[tuple[str, list[str]]] | None
    person: User | None
    number: int  # The person's among the post's raters, or 0.


@study_view(Right.READ)
def post(request: Request, study: Study, item_id: int) -> HttpResponse:
    item = access_item(request.user, study, item_id)
    count, gold = len(item.spans), getattr(item, "gold", None)
    visible = with_choices(
        visible_annotations(request.user, study).filter(item=item).select_related("scheme")
    )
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

    def entry(event: Event | None, answer: Any) -> Step:
        person = event.actor if event else answer.author
        number = raters.index(person.pk) + 1 if person and person.pk in raters else 0
        labels = answer and list(
            zip(item.sentences, keys_by_unit(answer.choices_on(item), count), strict=True)
        )
        return Step(event, answer, labels, person, number)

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
        "may_decide": may(study, Right.REVIEW) and may_decide(request.user, item),
        "has_pathways": can_chain(study.tree),
        "version": item_version(item),
        "earlier": None if study.is_timeline else earlier_for(request, item.post),
    }
    if study.is_timeline:  # A junior may still revise, so the model's view stays out of it.
        shows_model = may(study, Right.REVIEW) and not context["has_rated"]
        context["timeline"] = {
            **timeline_document(item, shows_model=shows_model),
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
