"""The project's never-mask list."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions.privacy.sparing import set_never_masked
from annotator.models import Study
from annotator.models.privacy.masks import MOST_MASKED_LENGTH
from annotator.queries.privacy.masks import never_masked
from annotator.web.guards import Request, attempt, posted, study_view


class WordsForm(forms.Form):
    words = forms.CharField(label=_("Word or phrase"), max_length=MOST_MASKED_LENGTH)


@study_view(Right.REVEAL, "GET", "POST")
def never_mask(request: Request, study: Study) -> HttpResponse:
    def change(words: str) -> HttpResponse:
        is_wanted = "remove" not in request.POST
        set_never_masked(study.project, words, is_wanted=is_wanted, actor=request.user)
        messages.success(request, _("Saved. The posts that have these words change in a moment."))
        return redirect("never_mask", study.pk)

    form = WordsForm(posted(request))
    context = {"form": form, "entries": never_masked(study.project_id)}
    return attempt(form, change) or render(request, "privacy/never_mask.html", context)
