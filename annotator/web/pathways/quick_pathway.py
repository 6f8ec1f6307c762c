"""A draft pathway for a pasted text."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from annotator.domain.choices import choices_in
from annotator.domain.pathways import parts_of
from annotator.domain.posts.languages import language_of
from annotator.domain.studies.schemes import DEFAULT_SCHEME, builtin_scheme
from annotator.pipelines.learning.predicting import predicted_units
from annotator.pipelines.pathways.summarisers import text_of
from annotator.pipelines.privacy.masking import masked_text
from annotator.web.forms import text_area
from annotator.web.guards import (
    Request,
    attempt,
    posted,
    signed_in,
)
from annotator.web.pathways.summaries import pathway_columns
from inference.summaries.extractive import ExtractiveSummariser
from inference.summaries.interface import Passage

MOST_PASTED = 10_000


class PasteForm(forms.Form):
    text = forms.CharField(
        label=_("What the person wrote"), max_length=MOST_PASTED, widget=text_area(7)
    )


@signed_in
def quick_pathway(request: Request) -> HttpResponse:
    """Nothing is stored, queued or sent: the model runs inside this request."""
    form, tree = PasteForm(posted(request)), builtin_scheme(DEFAULT_SCHEME)

    def draft(text: str) -> HttpResponse:
        text, language = masked_text(text), language_of(text)
        [units] = predicted_units([text], tree, None)
        choices = choices_in([unit["labels"] for unit in units])
        columns = pathway_columns(
            tree, text, parts_of(choices, [(unit["start"], unit["end"]) for unit in units])
        )
        passages = [
            Passage([one["text"] for one in column["sentences"]], language) for column in columns
        ]
        for column, summary in zip(
            columns, ExtractiveSummariser().summarise(passages), strict=True
        ):
            column["quoted"] = text_of(summary, language)
        return render(
            request,
            "pathways/quick.html",
            {"form": form, "tree": tree, "columns": columns, "language": language},
        )

    return attempt(form, draft) or render(request, "pathways/quick.html", {"form": form})
