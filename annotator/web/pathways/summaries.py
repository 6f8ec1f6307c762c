"""A post's pathway with its summaries."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from annotator.access import Right, access_item, visible_items
from annotator.actions.pathways import (
    CHECK,
    SUMMARISE,
    edit_summary,
    redraft_summary,
    sign_summary,
)
from annotator.domain.errors import Refusal
from annotator.domain.pathways import Basis
from annotator.domain.studies.schemes import SchemeTree
from annotator.models import Item, Study, Summary
from annotator.queries.labelling.reviews import unsigned_items
from annotator.queries.operations.jobs import served_queues
from annotator.queries.pathways import final_parts, is_out_of_date
from annotator.web.guards import (
    Request,
    number_in,
    page_of,
    said,
    study_view,
)


@study_view(Right.REVIEW)
def pathways(request: Request, study: Study) -> HttpResponse:
    shows_all = "all" in request.GET
    finals = visible_items(request.user, study).filter(state=Item.State.FINAL)
    items = finals if shows_all else unsigned_items(request.user, study)
    page = page_of(
        request, items.select_related("post").prefetch_related("summaries").order_by("pk")
    )
    return render(request, "pathways/list.html", {"page": page, "shows_all": shows_all})


def pathway_columns(tree: SchemeTree, text: str, parts: dict[str, Basis]) -> list[dict[str, Any]]:
    return [
        {
            "label": root,
            "sentences": [
                {"text": text[start:end], "keys": keys}
                for start, end, keys in parts.get(root.key, [])
            ],
        }
        for root in tree.children()
    ]


def _marked(text: str, start: int, end: int) -> tuple[str, str, str]:
    return text[:start], text[start:end], text[end:]


def _statements(summary: Summary, text: str) -> list[dict[str, Any]]:
    """Put each doubtful stretch beside the words of the post that it departs from."""
    sentences = [text[start:end] for start, end, _ in summary.basis]

    def doubt(statement: dict[str, Any], flag: dict[str, Any]) -> dict[str, Any]:
        quote = flag["evidence"]
        cited = [(sentences[at], "", "") for at in statement["cites"]]
        evidence = [_marked(sentences[quote[0]], *quote[1:])] if quote else cited
        return {
            "kind": flag["kind"],
            "words": _marked(statement["text"], flag["start"], flag["end"]),
            "evidence": evidence,
        }

    return [
        entry | {"doubts": [doubt(entry, flag) for flag in entry["flags"]]}
        for entry in summary.statements or []
    ]


@study_view(Right.REVIEW, "GET", "POST")
def pathway(request: Request, study: Study, item_id: int) -> HttpResponse:
    item = access_item(request.user, study, item_id)
    if study.tree.level != "sentence":
        raise Http404
    error = ""
    if request.method == "POST":
        try:
            _change_summary(request, item)
        except Refusal as refusal:
            error = said(refusal)
        else:
            return redirect("pathway", study.pk, item.pk)
    parts, summaries = (
        final_parts(item),
        {one.part: one for one in item.summaries.select_related("signed_by")},
    )
    columns = pathway_columns(study.tree, item.post.text, parts)
    for column in columns:
        key = column["label"].key
        if summary := summaries.get(key):
            is_old = is_out_of_date(summary, parts)
            statements = [] if is_old else _statements(summary, item.post.text)
            column |= {"summary": summary, "is_old": is_old, "statements": statements}
            column["is_unchecked"] = (
                summary.state == "draft" and summary.statements is None and not is_old
            )
        column["typed"] = request.POST.get("text") if request.POST.get("part") == key else None
    filled = [column for column in columns if column["sentences"]]
    is_unchecked = any(column.get("is_unchecked") for column in filled)
    awaited = SUMMARISE if item.needs_summary else CHECK
    job = study.jobs.filter(kind=awaited.name).order_by("created_at").last()
    context = {
        "item": item,
        "language": item.post.language,
        "columns": columns,
        "error": error,
        "is_signed": filled
        and all(
            "summary" in one and one["summary"].state == "signed" and not one["is_old"]
            for one in filled
        ),
        "is_waiting": item.needs_summary or is_unchecked,
        "obstacle": job.error_text if job else "",
        "has_no_worker": awaited.queue not in served_queues(),
        "following": unsigned_items(request.user, study)
        .filter(pk__gt=item.pk)
        .order_by("pk")
        .first(),
    }
    return render(request, "pathways/pathway.html", context)


def _change_summary(request: Request, item: Item) -> None:
    data = request.POST
    part, given = (
        data.get("part", ""),
        {"based_on": number_in(data, "revision"), "actor": request.user},
    )
    if "sign" in data:
        confirmed = {int(at) for at in data.getlist("confirmed") if at.isdecimal()}
        sign_summary(item, part, confirmed=confirmed, **given)  # type: ignore[arg-type]
    elif "redraft" in data:
        redraft_summary(item, part, **given)  # type: ignore[arg-type]
    else:
        edit_summary(item, part, data.get("text", ""), **given)  # type: ignore[arg-type]
