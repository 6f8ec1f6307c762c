"""Releasing imported columns for analysis. The others stay sealed."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.models import Project, User
from annotator.models.findings import Analysis
from annotator.queries.findings.variables import digest_in, imported_columns

MOST_VARIABLES = 20
MOST_VALUES = 1000


@transaction.atomic
def release_variable(project: Project, column: str, *, actor: User | None) -> None:
    require(actor, project.pk, Right.MANAGE)
    values = project.posts.aggregate(values=Count(digest_in(column), distinct=True))["values"]
    if values > MOST_VALUES:
        raise Refusal(
            gettext_noop(
                "“%(column)s” has over %(most)s different values, so it cannot form groups."
            ),
            column=column,
            most=MOST_VALUES,
        )
    if not values:
        raise Refusal(
            gettext_noop("No post has a column called “%(column)s”. They have: %(columns)s."),
            column=column,
            columns=", ".join(one.name for one in imported_columns(project)) or "–",
        )
    variable, is_new = project.variables.get_or_create(name=column)
    if project.variables.count() > MOST_VARIABLES:
        raise Refusal(
            gettext_noop("A project can have at most %(most)s variables."), most=MOST_VARIABLES
        )
    if is_new:
        Analysis.objects.filter(study__project=project).exclude(
            kind__in=[Analysis.Kind.AGREEMENT, Analysis.Kind.ESTIMATE]
        ).delete()
        record("variable.released", variable, actor=actor, project_id=project.pk, column=column)


@transaction.atomic
def choose_variables(project: Project, columns: Collection[str], *, actor: User) -> None:
    """Release these, and seal the others again."""
    require(actor, project.pk, Right.MANAGE)
    for variable in project.variables.exclude(name__in=columns):
        record(
            "variable.sealed", variable, actor=actor, project_id=project.pk, column=variable.name
        )
        variable.delete()
        Analysis.objects.filter(study__project=project).exclude(
            kind=Analysis.Kind.AGREEMENT
        ).delete()
    for column in columns:
        release_variable(project, column, actor=actor)
