"""The triage queue, and what a threshold means."""

from typing import Any, NamedTuple

from django.db.models import BigIntegerField, F, Q, QuerySet, Window
from django.db.models.functions import Coalesce, RowNumber

from annotator.domain.studies.schemes import RISK_SCHEME
from annotator.models import Flag, Post, Project, Study, TrainedModel
from annotator.queries.learning import model_in_use
from inference.classifiers.recall import STARTER_TABLE

WORKLOAD_SAMPLE = 5000
MOST_COUNTED = 999
SHOWN_FOR_AN_AUTHOR = 5


class RiskModel(NamedTuple):
    model: TrainedModel | None  # None is the starter.
    table: list[dict[str, Any]]

    def threshold(self, project: Project) -> float:
        return min(self.table, key=lambda row: abs(row["target"] - project.recall_target))[
            "threshold"
        ]


def is_risk_study(study: Study) -> bool:
    tree = study.tree
    return (
        tree.name == RISK_SCHEME
        and tree.level == "post"
        and not tree.multiple
        and "high" in tree.keys
    )


def risk_study(project: Project) -> Study | None:
    return next(filter(is_risk_study, project.studies.filter(scheme__name=RISK_SCHEME)), None)


def risk_model(project: Project) -> RiskModel:
    """A model whose recall could not be measured must not replace the starter."""
    model = (study := risk_study(project)) and model_in_use(study)
    if model and model.record.get("recalls"):
        return RiskModel(model, model.record["recalls"])
    return RiskModel(None, STARTER_TABLE)


def workloads(project: Project, table: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Add the share of the latest scored posts that each threshold flags."""
    latest = project.posts.exclude(risk=None).order_by("-pk").values_list("risk", flat=True)
    risks = [risk or 0 for risk in latest[:WORKLOAD_SAMPLE]]
    return [
        row
        | {"share": sum(risk >= row["threshold"] for risk in risks) / len(risks) if risks else None}
        for row in table
    ]


def flags_in(project: Project, state: str) -> QuerySet[Flag]:
    return project.flags.filter(state=state).order_by("-urgency", "post")


def few_counted(rows: QuerySet) -> str:
    count = rows.order_by()[: MOST_COUNTED + 1].count()
    return f"{MOST_COUNTED}+" if count > MOST_COUNTED else str(count or "")


def grouped_by_author(flags: list[Flag], among: QuerySet[Flag]) -> list[list[Flag]]:
    """Each author once, at their most urgent flag, with their next few beside it."""
    groups: dict[object, list[Flag]] = {flag.author_id or flag: [] for flag in flags}
    authors = [flag.author_id for flag in flags if flag.author_id]
    related = among.filter(Q(author__in=authors) | Q(pk__in=[flag.pk for flag in flags]))
    ranked = related.annotate(
        rank=Window(
            RowNumber(),
            partition_by=Coalesce("author", -F("post"), output_field=BigIntegerField()),
            order_by=["-urgency", "post"],
        )
    )
    for flag in ranked.filter(rank__lte=SHOWN_FOR_AN_AUTHOR).select_related(
        "post", "author", "handled_by"
    ):
        groups[flag.author_id or flag].append(flag)
    return [group for group in groups.values() if group]


def unscored_posts(project: Project) -> QuerySet[Post]:
    return project.posts.filter(risk=None)
