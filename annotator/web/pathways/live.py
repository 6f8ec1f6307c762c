"""The diagram beside the workbench and the review desk."""

from django.http import HttpResponse
from django.template.loader import render_to_string

from annotator.access import Right
from annotator.domain.pathways.chains import MOST_CHAINS
from annotator.domain.pathways.diagram import diagram_of
from annotator.domain.pathways.parts import Pathway, Sentence
from annotator.models import Study
from annotator.web.guards import Request, study_view
from annotator.web.labelling.payloads import as_json, body_of


@study_view(Right.LABEL, "POST")
def live_pathway(request: Request, study: Study) -> HttpResponse:
    """It draws what the page sends and reads no post, so it can show nobody anything new."""
    body, tree = (
        body_of(request, texts=[str], labels=[[str]], chains=[[int]], language=str),
        study.tree,
    )
    sentences = [
        Sentence(unit, 0, 0, text, [key for key in dict.fromkeys(keys) if key in tree.by_key])
        for unit, (text, keys) in enumerate(zip(body["texts"], body["labels"], strict=False))
    ]
    chains = [sorted(set(range(len(sentences))) & set(own)) for own in body["chains"][:MOST_CHAINS]]
    diagram = diagram_of(Pathway(sentences, chains, body["language"]), tree)
    context = {"diagram": diagram, "tree": tree, "is_live": True}
    return as_json({"html": render_to_string("pathways/_diagram.html", context)})
