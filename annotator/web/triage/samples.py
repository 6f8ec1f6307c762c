"""Rating a random sample of unflagged posts, one at a time."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotator.access import Right
from annotator.actions.triage.samples import rate_draw
from annotator.models import Flag, Study
from annotator.models.triage import SampledPost
from annotator.queries.triage.samples import next_draw, sample_results
from annotator.web.guards import Request, attempt, number_in, posted, study_view
from annotator.web.triage.flags import RatingForm


@study_view(Right.TRIAGE, "GET", "POST")
def sample(request: Request, study: Study) -> HttpResponse:
    form = RatingForm(posted(request))
    if form.is_bound:
        draws = SampledPost.objects.filter(sample__project=study.project)
        draw = get_object_or_404(draws, post=number_in(request.POST, "post"))
    elif following := next_draw(study.project):
        draw = following
    else:
        return redirect("risk_screen", study.pk)

    def rate(rating: str) -> HttpResponse:
        rate_draw(draw, rating, actor=request.user)
        if rating == Flag.Rating.NONE:
            return redirect("risk_sample", study.pk)
        messages.warning(request, _("The screen missed this post. It has a flag now."))
        return redirect("flag", study.pk, draw.post_id)

    if response := attempt(form, rate):
        return response
    context = {"form": form, "post": draw.post, "result": sample_results(study.project)[0]}
    return render(request, "triage/sample.html", context)
