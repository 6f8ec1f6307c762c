"""One author's chains, gathered."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotator.access import Right
from annotator.domain.pathways.chains import can_chain
from annotator.domain.pathways.patterns import patterns_in
from annotator.models import Study
from annotator.queries.pathways import final_diagram, final_items_by
from annotator.web.guards import Request, page_of, study_view

MOST_POSTS = 200


@study_view(Right.REVIEW)
def author_pathways(request: Request, study: Study, author_id: int) -> HttpResponse:
    author = get_object_or_404(study.project.authors, pk=author_id)
    if not can_chain(study.tree):
        raise Http404
    latest = final_items_by(author, request.user, study).prefetch_related("summaries")
    items = list(latest[: MOST_POSTS + 1])
    chains = [
        (item, chain)
        for item in reversed(items[:MOST_POSTS])
        for chain in final_diagram(item, study.tree).chains
        if any(box.sentences for box in chain.boxes)
    ]
    keys = (
        {key for box in chain.boxes for sentence in box.sentences for key in sentence.keys}
        for _, chain in chains
    )
    context = {
        "author": author,
        "patterns": patterns_in(keys),
        "page": page_of(request, chains),
        "is_cut": len(items) > MOST_POSTS,
        "most": MOST_POSTS,
    }
    return render(request, "pathways/author.html", context)
