"""Allowing a language model, and choosing what it does."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions.llm.endpoint import allow_endpoint, forbid_endpoint, retry_endpoint
from annotator.actions.llm.helpers import choose_helpers
from annotator.domain.errors import Refusal
from annotator.domain.llm import LIMITS
from annotator.models import Endpoint, Study
from annotator.queries.llm import (
    SUMMARY_PROMPT,
    UNSETTLED,
    endpoint_of,
    estimate,
    llm_state,
    total,
)
from annotator.web.forms import text_area
from annotator.web.guards import Request, attempt, posted, said, study_view
from annotator.web.middleware import back
from annotator.web.wording import choices_for
from inference.language_models.labelling import STRATEGIES


def _limited(name: str, label: Any, help_text: Any = "") -> forms.IntegerField:
    least, most = LIMITS[name]
    default = getattr(Endpoint(), name)
    return forms.IntegerField(
        label=label, help_text=help_text, min_value=least, max_value=most, initial=default
    )


class ParametersField(forms.JSONField):
    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, str):
            return value
        return super().prepare_value(value) if value else ""

    def bound_data(self, data: Any, initial: Any) -> Any:
        return data

    def clean(self, value: Any) -> Any:
        return super().clean(value) or {}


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
    token_budget = _limited("token_budget", _("Budget, in tokens"))
    requests_per_minute = _limited("requests_per_minute", _("Calls a minute at most"))
    concurrency = _limited(
        "concurrency",
        _("Calls at once"),
        _("A small server of your own may manage only one or two."),
    )
    timeout_seconds = _limited("timeout_seconds", _("Seconds to wait for a reply"))
    thinking_tokens = _limited(
        "thinking_tokens",
        _("Room to think, in tokens"),
        _("Given only to a model that thinks before it answers."),
    )
    parameters = ParametersField(
        label=_("Extra parameters"),
        required=False,
        widget=text_area(2),
        help_text=_("JSON to add to every request, if the host’s manual asks for it."),
    )
    price_in = forms.FloatField(label=_("Price of a million tokens sent"), min_value=0, initial=0)
    price_out = forms.FloatField(
        label=_("Price of a million tokens received"), min_value=0, initial=0
    )
    consent = forms.BooleanField(
        label=_("I allow this project’s masked posts to be sent to this host"),
        widget=forms.CheckboxInput({"data-unkept": True}),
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
        forbid_endpoint(study.project, actor=actor)
        return done
    form = EndpointForm(
        posted(request, "allow"),
        initial=forms.model_to_dict(endpoint, exclude=["key"]) if endpoint else {},
    )
    helpers = HelpersForm(posted(request, "helpers"), initial=vars(study))
    cost = None

    def allow(consent: bool, **settings: Any) -> HttpResponse:
        _report(request, allow_endpoint(study.project, actor=actor, **settings))
        return done

    def choose(llm_strategy: str, summariser: str) -> Any:
        nonlocal cost
        prompts = [llm_strategy] if llm_strategy else []
        prompts += [SUMMARY_PROMPT] if summariser == Study.Summariser.LLM else []
        if prompts and request.POST["helpers"] != " ".join(prompts):  # Its estimate is shown first.
            waiting = study.items.filter(state__in=UNSETTLED)
            calls = {SUMMARY_PROMPT: len(study.tree.children())}
            costs = (
                estimate(study, waiting, name, calls=waiting.count() * calls.get(name, 1))
                for name in prompts
            )
            cost = total(costs)._asdict() | {"confirmation": " ".join(prompts)}
            return None
        choose_helpers(study, llm_strategy=llm_strategy, summariser=summariser, actor=actor)
        messages.success(request, _("Saved."))
        return done

    context = {"endpoint": endpoint, "form": form, "helpers": helpers, "llm": llm_state(study)}
    return (
        attempt(form, allow)
        or attempt(helpers, choose)
        or render(request, "llm/settings.html", context | {"estimate": cost})
    )


@study_view(Right.MANAGE, "GET", "POST")
def state(request: Request, study: Study) -> HttpResponse:
    """What keeps the language model from its work, and trying again."""
    if request.method == "POST":
        _report(request, retry_endpoint(study, actor=request.user))
        return back(request)
    return render(request, "llm/_state.html", {"llm": llm_state(study)})


def _report(request: Request, problem: Refusal | None) -> None:
    if problem:
        messages.warning(request, said(problem))
    else:
        messages.success(request, _("The language model answered a test question."))
