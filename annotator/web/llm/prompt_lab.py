"""Wording prompts, and trying them on the validation split."""

from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions.llm import prompt_lab as actions
from annotator.models import Item, Split, Study
from annotator.queries.llm import (
    EXAMPLES_PER_LABEL,
    WORDINGS,
    current_prompt,
    endpoint_of,
    estimate,
    total,
)
from annotator.queries.operations.jobs import latest_job
from annotator.web.forms import text_area
from annotator.web.guards import Request, attempt, posted, study_view
from annotator.web.wording import WORDS, choices_for
from inference.language_models.labelling import STRATEGIES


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
        "endpoint": endpoint_of(study),
        "prompts": [current_prompt(study, name) for name in WORDINGS],
        "trials": study.jobs.filter(kind=actions.LAB.name, state="done").order_by("-created_at")[
            :5
        ],
        "summary_trial": latest_job(study, actions.SUMMARY_LAB.name, request.user),
    }
    return attempt(form, run) or render(request, "llm/lab.html", context | {"estimate": cost})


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
    return attempt(form, save) or render(request, "llm/prompt.html", context)
