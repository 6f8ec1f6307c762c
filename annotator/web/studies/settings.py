from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions.studies.projects import configure_study
from annotator.domain.pathways.chains import can_chain
from annotator.models import Study
from annotator.web.forms import PercentField
from annotator.web.guards import Request, attempt, posted, study_view


class SettingsForm(forms.Form):
    raters_per_item = forms.IntegerField(
        label=_("Raters for each post"),
        min_value=1,
        max_value=10,
        help_text=_("A change applies to posts that nobody has begun."),
    )
    records_chains = forms.BooleanField(
        label=_("Raters group sentences into chains"),
        required=False,
        help_text=_(
            "A chain joins an event to the belief, consequence and disputation that go with it."
        ),
    )
    shows_suggestions = forms.BooleanField(label=_("Show the model’s suggestions"), required=False)
    holdback_share = PercentField(
        label=_("Per cent of answers given without suggestions"),
        help_text=_("Set 10 or more to measure how far the model leads raters."),
    )
    orders_queue = forms.BooleanField(
        label=_("Serve first the posts that the model would learn most from"),
        required=False,
        help_text=_("The labelled posts are then no random sample. The test split stays one."),
    )
    retrain_after = forms.IntegerField(
        label=_("Retrain after this many new final posts"),
        min_value=0,
        max_value=100_000,
        help_text=_(
            "0 for never. The new model is used only if it does better on the validation split."
        ),
    )
    gold_share = PercentField(label=_("Per cent of gold posts mixed into normal work"))


@study_view(Right.MANAGE, "GET", "POST")
def study_settings(request: Request, study: Study) -> HttpResponse:
    form = SettingsForm(
        posted(request), initial={name: getattr(study, name) for name in SettingsForm.base_fields}
    )
    if not can_chain(study.tree):
        del form.fields["records_chains"]

    def save(**settings: Any) -> HttpResponse:
        configure_study(study, actor=request.user, **settings)
        messages.success(request, _("Saved."))
        return redirect("study_settings", study.pk)

    return attempt(form, save) or render(request, "studies/settings.html", {"form": form})
