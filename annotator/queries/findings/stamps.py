"""A stamp changes whenever doing an analysis again could give another result."""

from django.db.models import Count, Max

from annotator.models import Import, Study
from annotator.models.findings import Analysis

Kind = Analysis.Kind


def stamp_of(study: Study, kind: str) -> str:
    parts: list[object] = [
        study.scheme_id,
        study.items.exclude(final_at=None).aggregate(at=Max("final_at"), n=Count("final_at")),
        study.items.filter(state="set_aside").count(),
        Import.objects.filter(study__project=study.project_id, state="stored").aggregate(
            at=Max("created_at"), n=Count("pk")
        ),
        list(study.batches.order_by("pk").values_list("pk", flat=True)),
    ]
    if kind == Kind.AGREEMENT:
        parts.append(study.assignments.filter(rater__isnull=False, status="submitted").count())
    else:
        parts.append(list(study.project.variables.values_list("pk", flat=True)))
    if kind in (Kind.CSV, Kind.EXCEL, Kind.SPSS):
        parts += study.analyses.filter(kind=Kind.ESTIMATE).values_list("counted_at")
    return repr(parts)
