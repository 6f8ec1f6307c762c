"""A draft pathway for a pasted text. Between requests it lives in the page alone."""

from dataclasses import astuple

from django import forms
from django.core import signing
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotator.domain.pathways.diagram import diagram_of
from annotator.domain.pathways.parts import Pathway, Sentence
from annotator.domain.studies.schemes import DEFAULT_SCHEME, builtin_scheme
from annotator.pipelines.pathways.drafting import drafted_pathways
from annotator.web.forms import text_area
from annotator.web.guards import Request, attempt, number_in, posted, signed_in
from annotator.web.pathways.files import as_download, sheet_of

MOST_PASTED = 10_000
SALT = "quick pathway"


class PasteForm(forms.Form):
    text = forms.CharField(
        label=_("What the person wrote"), max_length=MOST_PASTED, widget=text_area(7)
    )


def _page(request: Request, template: str, pathway: Pathway, **more: object) -> HttpResponse:
    tree = builtin_scheme(DEFAULT_SCHEME)
    context = {
        "tree": tree,
        "diagram": diagram_of(pathway, tree, is_suggested=True),
        "rows": [
            (one, [at + 1 for at in pathway.chains_of(one.unit)]) for one in pathway.sentences
        ],
        "draft": signing.dumps(astuple(pathway), salt=SALT, compress=True),
    }
    return render(request, template, context | more)


def _draft_in(request: Request) -> Pathway:
    try:
        sentences, chains, language = signing.loads(request.POST.get("draft", ""), salt=SALT)
    except signing.BadSignature:
        raise Http404 from None
    return Pathway([Sentence(*fields) for fields in sentences], chains, language)


@signed_in
def quick_pathway(request: Request) -> HttpResponse:
    """Nothing is stored, queued or sent: the models run inside this request."""
    form = PasteForm(posted(request))

    def draft(text: str) -> HttpResponse:
        [drafted] = drafted_pathways([text])
        return _page(
            request,
            "pathways/quick.html",
            drafted.pathway,
            form=form,
            assessment=drafted.assessment,
            lines=drafted.assessment.lines_in(drafted.masked),
            language=drafted.pathway.language,
        )

    return attempt(form, draft) or render(request, "pathways/quick.html", {"form": form})


@signed_in
@require_POST
def correction(request: Request) -> HttpResponse:
    pathway, unit = _draft_in(request), number_in(request.POST, "unit")
    if unit >= len(pathway.sentences):
        raise Http404
    count = len(pathway.drawn_chains)
    choices = {str(at + 1): [at] for at in range(count)} | {"new": [count], "all": [*range(count)]}
    keys = set(request.POST.getlist("labels")) & set(builtin_scheme(DEFAULT_SCHEME).keys)
    corrected = pathway.corrected(unit, keys, choices.get(request.POST.get("chain", "")))
    return _page(request, "pathways/quick.html#drawn", corrected)


@signed_in
@require_POST
def file(request: Request) -> HttpResponse:
    tree = builtin_scheme(DEFAULT_SCHEME)
    diagram = diagram_of(_draft_in(request), tree, is_suggested=True)
    sheet = sheet_of(diagram, tree, title=gettext("Quick pathway"), status=gettext("Draft"))
    return as_download(sheet, request.POST.get("kind", ""), "pathway")
