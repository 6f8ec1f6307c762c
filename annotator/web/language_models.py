"""Allowing a language model, choosing what it does, and trying prompts on it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions import language_models as actions
from annotator.models import Endpoint, Item, Prediction, Split, Study
from annotator.queries.jobs import latest_job
from annotator.queries.language_models import (
    EXAMPLES_PER_LABEL,
    SUMMARY_PROMPT,
    WORDINGS,
    current_prompt,
    estimate,
    total,
)
from annotator.web.forms import text_area
from annotator.web.guards import Request, attempt, posted, study_view
from annotator.web.wording import WORDS, choices_for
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


def _endpoint(study: Study) -> Endpoint | None:
    return Endpoint.objects.filter(project=study.project_id).first()


@study_view(Right.MANAGE, "GET", "POST")
def language_model(request: Request, study: Study) -> HttpResponse:
    endpoint, actor, done = _endpoint(study), request.user, redirect("llm", study.pk)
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
        or render(request, "language_models/settings.html", context | {"estimate": cost})
    )


class TrialForm(forms.Form):
    strategies = forms.MultipleChoiceField(
        label=_("Strategies"),
        choices=choices_for("strategy", STRATEGIES),
        initial=["pathway"],
        widget=forms.CheckboxSelectMultiple,
    )
    temperatures = forms.TypedMultipleChoiceField(
        label=_("Temperatures"),
        choices=[
            ("default", _("The model’s own")),
            *((value, value) for value in ("0", "0.1", "0.3", "0.5", "0.7", "0.9")),
        ],
        coerce=lambda value: None if value == "default" else float(value),
        initial=["default"],
        widget=forms.CheckboxSelectMultiple,
    )
    repeats = forms.IntegerField(label=_("Repeats"), min_value=1, max_value=10, initial=3)
    posts = forms.IntegerField(label=_("Validation posts"), min_value=1, max_value=1000, initial=30)
    per_label = forms.IntegerField(
        label=_("Training examples for each label"),
        min_value=1,
        max_value=100,
        initial=EXAMPLES_PER_LABEL,
    )


@study_view(Right.REVIEW, "GET", "POST")
def prompt_lab(request: Request, study: Study) -> HttpResponse:
    if posted(request, "summarisers"):
        return redirect(
            "job", study.pk, actions.request_summary_trial(study, actor=request.user).pk
        )
    form, cost = TrialForm(posted(request)), None

    def run(**trial: Any) -> Any:
        nonlocal cost
        if request.POST.get("run") == str(trial):  # Exactly what was estimated.
            return redirect(
                "job", study.pk, actions.request_trial(study, **trial, actor=request.user).pk
            )
        items = study.items.filter(state=Item.State.FINAL, post__split=Split.VALIDATION)
        calls = min(trial["posts"], items.count()) * trial["repeats"] * len(trial["temperatures"])
        costs = [
            estimate(study, items, name, calls=calls, per_label=trial["per_label"])
            for name in trial["strategies"]
        ]
        cost = total(costs)._asdict() | {"confirmation": str(trial)}
        return None

    context = {
        "form": form,
        "endpoint": _endpoint(study),
        "prompts": [current_prompt(study, name) for name in WORDINGS],
        "trials": study.jobs.filter(kind=actions.LAB.function, state="done").order_by(
            "-created_at"
        )[:5],
        "summary_trial": latest_job(study, actions.SUMMARY_LAB.function, request.user),
    }
    return attempt(form, run) or render(
        request, "language_models/lab.html", context | {"estimate": cost}
    )


class PromptForm(forms.Form):
    text = forms.CharField(label=_("Instruction"), widget=text_area(8), max_length=2000)


@study_view(Right.REVIEW, "GET", "POST")
def prompt(request: Request, study: Study, strategy: str) -> HttpResponse:
    if strategy not in WORDINGS:
        raise Http404
    form = PromptForm(posted(request), initial={"text": current_prompt(study, strategy).text})

    def save(text: str) -> HttpResponse:
        actions.reword_prompt(study, strategy, text, actor=request.user)
        return redirect("prompt", study.pk, strategy)

    versions = (
        study.prompts.filter(strategy=strategy).select_related("created_by").order_by("-version")
    )
    context = {
        "form": form,
        "title": WORDS["strategy"][strategy],
        "versions": versions,
        "original": WORDINGS[strategy],
    }
    return attempt(form, save) or render(request, "language_models/prompt.html", context)
