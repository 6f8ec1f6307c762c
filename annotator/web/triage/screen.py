"""What the risk screen was measured to find, here and elsewhere, and a project's own screen."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions.triage.samples import SAMPLE_SIZES, draw_sample
from annotator.actions.triage.scoring import FIT, request_fitting, use_shipped_screen
from annotator.models import Study
from annotator.models.triage import ProjectScreen
from annotator.queries.triage.samples import next_draw, sample_results
from annotator.queries.triage.screen import workloads
from annotator.web.guards import Request, attempt, posted, study_view
from inference.screen import Sensitivity, measurements, shipped_screen


class DrawForm(forms.Form):
    size = forms.TypedChoiceField(
        label=_("Posts to draw"),
        coerce=int,
        choices=[(size, size) for size in SAMPLE_SIZES],
        initial=100,
    )


@study_view(Right.TRIAGE, "GET", "POST")
def risk_screen(request: Request, study: Study) -> HttpResponse:
    project = study.project
    if posted(request, "fit"):
        request_fitting(study, actor=request.user)
        return redirect("risk_screen", study.pk)
    if posted(request, "shipped"):
        use_shipped_screen(project, actor=request.user)
        messages.success(request, _("Saved."))
        return redirect("risk_screen", study.pk)

    def draw(size: int) -> HttpResponse:
        draw_sample(project, size, actor=request.user)
        return redirect("risk_sample", study.pk)

    form = DrawForm(posted(request, "draw"))
    if response := attempt(form, draw):
        return response
    screen = ProjectScreen.of(project.pk)
    shown = request.GET.get("setting", "")
    shown = shown if shown in ProjectScreen.Sensitivity.values else screen.sensitivity
    thresholds = {one.value: shipped_screen().threshold(one) for one in Sensitivity}
    context = {
        "screen": screen,
        "setting": shown,
        "settings": ProjectScreen.Sensitivity.choices,
        "measurements": measurements(Sensitivity(shown)),
        "workloads": workloads(project, thresholds),
        "form": form,
        "samples": sample_results(project),
        "is_sampling": bool(next_draw(project)),
        "job": study.jobs.filter(kind=FIT.name).order_by("created_at").last(),
    }
    return render(request, "triage/screen.html", context)
