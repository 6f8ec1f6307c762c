from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions.triage.settings import LIMITS, configure_project
from annotator.models import Study
from annotator.models.triage import ProjectScreen
from annotator.queries.triage.flags import failing_deliveries
from annotator.web.forms import LiveField, text_area
from annotator.web.guards import Request, attempt, posted, study_view


def _number(name: str, label: Any, help_text: Any = "") -> forms.IntegerField:
    least, most = LIMITS[name]
    return forms.IntegerField(label=label, min_value=least, max_value=most, help_text=help_text)


class SafeguardsForm(forms.Form):
    is_live = LiveField()
    protocol = forms.CharField(
        label=_("Your protocol"),
        required=False,
        max_length=10_000,
        widget=text_area(5),
        help_text=_(
            "What a senior must do about a flag, and whom to call. It is shown beside every flag."
        ),
    )
    sensitivity = forms.ChoiceField(
        label=_("How readily a post is flagged"),
        choices=ProjectScreen.Sensitivity.choices,
        widget=forms.RadioSelect,
        required=False,
        help_text=_("A change screens all posts again. Flags that a senior has taken stay."),
    )
    deadline_minutes = _number(
        "deadline_minutes",
        _("Minutes until an unacknowledged flag goes to the admins"),
        _("For live data only."),
    )
    webhook_url = forms.CharField(
        label=_("Webhook address"),
        required=False,
        max_length=500,
        help_text=_("It is sent counts and a link, never a post."),
    )
    daily_cap = _number("daily_cap", _("Most flagged posts for a rater in a day"))
    break_minutes = _number("break_minutes", _("Minutes until a rater is reminded to take a break"))
    requires_second_factor = forms.BooleanField(
        label=_("Everyone must sign in with a second factor"), required=False
    )
    retention_days = _number(
        "retention_days",
        _("Erase posts this many days after their import"),
        _("0 keeps them for ever."),
    )
    erases_expired = forms.BooleanField(
        label=_("I know that older posts are erased at once"), required=False
    )


@study_view(Right.MANAGE, "GET", "POST")
def safeguards(request: Request, study: Study) -> HttpResponse:
    sensitivity = ProjectScreen.of(study.project_id).sensitivity
    form = SafeguardsForm(
        posted(request), initial=vars(study.project) | {"sensitivity": sensitivity}
    )

    def show(**more: Any) -> HttpResponse:
        context = {"form": form, "failing": failing_deliveries(study.project)}
        return render(request, "triage/settings.html", context | more)

    def save(**settings: Any) -> HttpResponse:
        secret = configure_project(study.project, actor=request.user, **settings)
        messages.success(request, _("Saved."))
        return show(secret=secret) if secret else redirect("safeguards", study.pk)

    return attempt(form, save) or show()
