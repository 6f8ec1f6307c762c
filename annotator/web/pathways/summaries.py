"""A post's pathway with its summaries."""

from django.contrib import messages
from django.db.models import Prefetch, prefetch_related_objects
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.timezone import localdate
from django.utils.translation import gettext as _

from annotator.access import Right, access_item, visible_items
from annotator.actions.pathways import (
    CHECK,
    SUMMARISE,
    edit_summary,
    note_saved,
    redraft_summary,
    sign_summary,
)
from annotator.domain.errors import Refusal
from annotator.domain.labelling.notes import checked_text
from annotator.domain.pathways.chains import can_chain
from annotator.domain.pathways.parts import Place
from annotator.models import Item, Study, Summary
from annotator.pipelines.privacy.masking import masked_about
from annotator.queries.labelling.reviews import unsigned_items
from annotator.queries.operations.jobs import served_queues
from annotator.queries.pathways import (
    final_diagram,
    final_pathway,
    present_summaries,
    signatures,
)
from annotator.queries.privacy.showing import shown
from annotator.web.guards import Request, number_in, page_of, said, study_view
from annotator.web.pathways.files import as_download, sheet_of
from annotator.web.pathways.reviews import Review


def _summaries() -> Prefetch:
    present = Summary.objects.exclude(state=Summary.State.RETIRED).select_related("signed_by")
    return Prefetch("summaries", present.order_by("chain", "part"))


@study_view(Right.REVIEW)
def pathways(request: Request, study: Study) -> HttpResponse:
    shows_all = "all" in request.GET
    finals = visible_items(request.user, study).filter(state=Item.State.FINAL)
    items = finals if shows_all else unsigned_items(request.user, study)
    page = page_of(
        request, items.select_related("post").prefetch_related(_summaries()).order_by("pk")
    )
    return render(request, "pathways/list.html", {"page": page, "shows_all": shows_all})


def _access_pathway(request: Request, study: Study, item_id: int) -> Item:
    item = access_item(request.user, study, item_id)
    if study.tree.level != "sentence":
        raise Http404
    return item


@study_view(Right.REVIEW, "GET", "POST")
def pathway(request: Request, study: Study, item_id: int) -> HttpResponse:
    item, error = _access_pathway(request, study, item_id), ""
    changed = Place(number_in(request.POST, "chain"), request.POST.get("part", ""))
    if request.method == "POST":
        try:
            _change_summary(request, item, changed)
        except Refusal as refusal:
            error = said(refusal)
        else:
            # After a signature, the signer stays where they were on a long page.
            spot = f"part-{changed.chain}-{changed.part}" if "sign" in request.POST else None
            return redirect(reverse("pathway", args=[study.pk, item.pk], fragment=spot))
    prefetch_related_objects([item], _summaries())
    drawn, summaries = final_pathway(item), present_summaries(item)
    typed = {changed: request.POST.get("text")}
    reviews = {
        place: Review(item, drawn, place, summaries.get(place), typed.get(place))
        for place in drawn.parts
    }
    awaited = SUMMARISE if item.needs_summary else CHECK
    job = study.jobs.filter(kind=awaited.name).order_by("created_at").last()
    following = unsigned_items(request.user, study).filter(pk__gt=item.pk).order_by("pk")
    context = {
        "item": item,
        "diagram": final_diagram(item, study.tree),
        "reviews": reviews,
        "error": error,
        "unplaced": None if changed in reviews else typed[changed],  # Its part has gone.
        "is_signed": bool(signatures(item)),
        "lacks_chains": drawn.chains is None and study.has_chains,
        "has_author_page": item.post.author_id and can_chain(study.tree),
        "is_waiting": item.needs_summary or any(one.is_unchecked for one in reviews.values()),
        "obstacle": job.error_text if job else "",
        "has_no_worker": awaited.queue not in served_queues(),
        "following": following.first(),
    }
    return render(request, "pathways/pathway.html", context)


def _change_summary(request: Request, item: Item, place: Place) -> None:
    data, revision, actor = request.POST, number_in(request.POST, "revision"), request.user
    chain, part = place
    if "sign" in data:
        confirmed, may_omit = (
            {int(at) for at in data.getlist(name) if at.isdecimal() and len(at) < 9}
            for name in ("confirmed", "may_omit")
        )
        sign_summary(
            item,
            part,
            chain=chain,
            confirmed=confirmed,
            may_omit=may_omit,
            based_on=revision,
            actor=actor,
        )
    elif "redraft" in data:
        redraft_summary(item, part, chain=chain, based_on=revision, actor=actor)
    else:
        typed = checked_text(data.get("text", ""))
        text = masked_about(item.post, typed)
        if (
            edit_summary(item, part, text, chain=chain, based_on=revision, actor=actor).text
            != typed
        ):
            messages.info(request, _("A name or contact detail was masked."))


@study_view(Right.REVIEW)
def pathway_file(request: Request, study: Study, item_id: int, kind: str) -> HttpResponse:
    item = _access_pathway(request, study, item_id)
    if not item.final or shown(item.post) != item.post.text:
        raise Http404
    prefetch_related_objects([item], _summaries())
    status = _("Draft")
    if signed := signatures(item):
        names = ", ".join(dict.fromkeys(str(summary.signed_by) for summary in signed))
        day = max(localdate(summary.signed_at) for summary in signed)
        status = f"{_('Signed')}: {names}, {date_format(day)}"
    diagram = final_diagram(item, study.tree)
    sheet = sheet_of(diagram, study.tree, title=f"{_('Pathway')} {item.pk}", status=status)
    response = as_download(sheet, kind, f"pathway-{item.pk}")
    note_saved(item, kind, actor=request.user)
    return response
