from django.db.models import F, QuerySet

from annotator.access import visible_items
from annotator.domain.choices import keys_by_unit
from annotator.domain.pathways.chains import carried_chains
from annotator.domain.pathways.diagram import Diagram, diagram_of
from annotator.domain.pathways.parts import Pathway, Place
from annotator.domain.studies.schemes import SchemeTree
from annotator.models import Annotation, Author, Item, Study, Summary, User


def records_chains(study: Study) -> bool:
    return study.has_chains


def for_pathways(items: QuerySet[Item]) -> QuerySet[Item]:
    """Load what `final_pathway` reads."""
    return items.select_related("post__flag", "final").prefetch_related("final__marks")


def pathway_in(answer: Annotation | None, item: Item) -> Pathway:
    post = item.post
    flag = getattr(post, "flag", None) if post.is_flagged else None
    return Pathway.of(
        post.text,
        item.spans,
        keys_by_unit(answer.choices_on(item) if answer else (), len(item.spans)),
        chains=carried_chains(answer.chains, answer.spans, item.spans) if answer else None,
        language=post.language,
        flagged=flag.sentences if flag else (),
    )


def final_pathway(item: Item) -> Pathway:
    return pathway_in(item.final, item)


def present_summaries(item: Item) -> dict[Place, Summary]:
    summaries = item.summaries.all()
    return {one.place: one for one in summaries if one.state != Summary.State.RETIRED}


def is_out_of_date(summary: Summary, pathway: Pathway) -> bool:
    """True from the moment that labels or chains change, before any worker has noticed."""
    if summary.state == Summary.State.IMPORTED and not summary.basis:  # It came with its labels.
        return bool(summary.part) and summary.item.needs_summary
    return summary.state == Summary.State.STALE or summary.basis != pathway.bases.get(summary.place)


def final_items_by(author: Author, user: User, study: Study) -> QuerySet[Item]:
    """The latest first. Posts with no date count as later than those with one."""
    items = visible_items(user, study).filter(post__author=author, state=Item.State.FINAL)
    return for_pathways(items).order_by(F("post__written_at").desc(nulls_first=True), "-post")


def final_diagram(item: Item, tree: SchemeTree) -> Diagram:
    """A summary that is out of date gives way to quotations."""
    pathway = final_pathway(item)
    texts = {
        place: summary.text
        for place, summary in present_summaries(item).items()
        if not is_out_of_date(summary, pathway)
    }
    return diagram_of(pathway, tree, texts)


def signatures(item: Item) -> list[Summary]:
    """Every part's summary if all of them are signed and stand, or else none."""
    pathway, summaries = final_pathway(item), present_summaries(item)
    signed = [
        summary
        for place in pathway.parts
        if (summary := summaries.get(place))
        and summary.state == Summary.State.SIGNED
        and not is_out_of_date(summary, pathway)
    ]
    return signed if len(signed) == len(pathway.parts) else []
