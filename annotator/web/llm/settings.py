"""Allowing a language model, and choosing what it does."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions import llm as actions
from annotator.models import Item, Prediction, Study
from annotator.queries.llm import (
    SUMMARY_PROMPT,
    endpoint_of,
    estimate,
    total,
)
from annotator.web.guards import Request, attempt, posted, study_view
from annotator.web.wording import choices_for
from inference.language_models.labelling import STRATEGIES


class EndpointForm(forms.Form):
    base_url = forms.CharField(
        label=_("Address"),
        max_length=500,
        help_text=_("Such as https://api.openai.com/v1, or a server of your own."),
    )
    model = forms.CharField(label=_("Model name"), max_length=200)
    key = forms.CharField(
        label=_("API key"),
        required=False,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text=_(
            "Stored encrypted and never shown again. Leave it empty to keep the one stored."
        ),
    )
    token_budget = forms.IntegerField(
        label=_("Budget, in tokens"), min_value=0, max_value=10**15, initial=1_000_000
    )
    requests_per_minute = forms.IntegerField(
        label=_("Calls a minute at most"), min_value=1, max_value=100_000, initial=1000
    )
    price_in = forms.FloatField(label=_("Price of a million tokens sent"), min_value=0, initial=0)
    price_out = forms.FloatField(
        label=_("Price of a million tokens received"), min_value=0, initial=0
    )
    consent = forms.BooleanField(
        label=_("I allow this project’s masked posts to be sent to this host")
    )


class HelpersForm(forms.Form):
    llm_strategy = forms.ChoiceField(
        label=_("Suggestions come from"),
        choices=[
            ("", _("The model in use on this machine")),
            (_("The project’s language model"), choices_for("strategy", STRATEGIES)),
        ],
        required=False,
    )
    summariser = forms.ChoiceField(label=_("Summaries come from"), choices=Study.Summariser.choices)


@study_view(Right.MANAGE, "GET", "POST")
def language_model(request: Request, study: Study) -> HttpResponse:
    endpoint, actor, done = endpoint_of(study), request.user, redirect("llm", study.pk)
    if posted(request, "forbid"):
        actions.forbid_endpoint(study.project, actor=actor)
        return done
    form = EndpointForm(
        posted(request, "allow"),
        initial=forms.model_to_dict(endpoint, exclude=["key"]) if endpoint else {},
    )
    helpers = HelpersForm(posted(request, "helpers"), initial=vars(study))
    cost = None

    def allow(consent: bool, **settings: Any) -> HttpResponse:
        actions.allow_endpoint(study.project, actor=actor, **settings)
        messages.success(request, _("Saved."))
        return done

    def choose(llm_strategy: str, summariser: str) -> Any:
        nonlocal cost
        prompts = [llm_strategy] if llm_strategy else []
        prompts += [SUMMARY_PROMPT] if summariser == Study.Summariser.LLM else []
        if prompts and request.POST["helpers"] != " ".join(prompts):  # Its estimate is shown first.
            waiting = study.items.filter(state__in=[Item.State.OPEN, Item.State.DISPUTED])
            calls = {SUMMARY_PROMPT: len(study.tree.children())}
            costs = (
                estimate(study, waiting, name, calls=waiting.count() * calls.get(name, 1))
                for name in prompts
            )
            cost = total(costs)._asdict() | {"confirmation": " ".join(prompts)}
            return None
        actions.choose_helpers(study, llm_strategy=llm_strategy, summariser=summariser, actor=actor)
        messages.success(request, _("Saved."))
        return done

    failures = (
        Prediction.objects.filter(item__study=study)
        .exclude(failure="")
        .values_list("failure")
        .annotate(n=Count("*"))
    )
    context = {"endpoint": endpoint, "form": form, "helpers": helpers, "failures": failures}
    return (
        attempt(form, allow)
        or attempt(helpers, choose)
        or render(request, "llm/settings.html", context | {"estimate": cost})
    )
