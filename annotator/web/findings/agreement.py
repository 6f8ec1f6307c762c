"""Agreement, the sentences behind a confusion, anchoring, and the methods report."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render

from annotator.access import Right, visible_annotations, visible_items
from annotator.models import Study, User
from annotator.models.findings import Analysis
from annotator.pipelines.findings.methods import methods, scale_tables
from annotator.pipelines.findings.wording import SCOPES
from annotator.web.findings.waiting import analysed
from annotator.web.guards import Request, study_view

HEAT_LEVELS = 4
MOST_CONFUSED_LABELS = 10


def _counted(study: Study) -> dict[str, Any]:
    return {**analysed(study, Analysis.Kind.AGREEMENT)}


def _heat(share: float | None) -> int:
    return round(max(share or 0, 0) * HEAT_LEVELS)


@study_view(Right.REVIEW)
def agreement(request: Request, study: Study) -> HttpResponse:
    context = _counted(study)
    if figures := context["figures"]:
        pairs = {
            frozenset((pair["first_rater"], pair["second_rater"])): pair
            | {"heat": _heat(pair["cohen"]["overall"]["value"])}
            for pair in figures["pairs"]
        }
        raters = list(User.objects.filter(pk__in=set().union(*pairs)).order_by("name"))
        most = max((cell["units"] for cell in figures["confusions"]), default=1)
        cells = {
            frozenset((cell["first"], cell["second"])): cell | {"heat": _heat(cell["units"] / most)}
            for cell in figures["confusions"]
        }
        common = list(
            dict.fromkeys(
                key for cell in figures["confusions"] for key in (cell["first"], cell["second"])
            )
        )
        keys = sorted(common[:MOST_CONFUSED_LABELS])
        scopes = figures["scopes"]
        context |= {
            "scopes": [
                (name, scopes[name]) for name in SCOPES if scopes.get(name, {}).get("items")
            ],
            "scale_tables": scale_tables(study, figures["scales"]),
            "labels": [
                (key, figures["labels"][key]) for key in study.tree.keys if key in figures["labels"]
            ],
            "raters": [
                (one, [pairs.get(frozenset((one.pk, other.pk))) for other in raters])
                for one in raters
            ],
            "confused": [
                (key, [cells.get(frozenset((key, other))) for other in keys]) for key in keys
            ],
            "weekly": [
                (at, week["figures"]["alpha_masi"]["value"])
                for at, week in enumerate(figures["trend"]["weeks"])
            ],
        }
    return render(request, "findings/agreement.html", context)


@study_view(Right.REVIEW)
def confusion(request: Request, study: Study) -> HttpResponse:
    figures, keys = (
        _counted(study)["figures"],
        [request.GET.get(name, "") for name in ("first", "second")],
    )
    for cell in figures["confusions"] if figures else []:
        if [cell["first"], cell["second"]] == keys:
            # Not the disputes that this senior rated: the cell would give their partner's label away.
            others = visible_annotations(request.user, study).exclude(author=request.user)
            ids = others.filter(item__in=[item for item, _ in cell["examples"]]).values("item")
            items = (
                visible_items(request.user, study)
                .filter(pk__in=ids)
                .select_related("post")
                .in_bulk()
            )
            rows = [
                (items[pk], "".join(items[pk].sentences[unit:][:1]))
                for pk, unit in cell["examples"]
                if pk in items
            ]
            return render(request, "findings/confusion.html", {"cell": cell, "rows": rows})
    raise Http404


@study_view(Right.REVIEW)
def anchoring(request: Request, study: Study) -> HttpResponse:
    context = _counted(study)
    rows = context["figures"]["anchoring"]["raters"] if context["figures"] else []
    names = User.objects.in_bulk([row["rater"] for row in rows])
    return render(
        request,
        "findings/anchoring.html",
        context | {"raters": [(names[row["rater"]], row) for row in rows]},
    )


@study_view(Right.REVIEW)
def methods_report(request: Request, study: Study) -> HttpResponse:
    context = _counted(study)
    sections = methods(study, context["figures"]) if context["figures"] else []
    return render(request, "findings/report.html", context | {"sections": sections})
