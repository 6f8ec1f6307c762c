"""A study's scheme through its versions."""

from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from annotator.domain.scheme_changes import merged_keys
from annotator.models import Scheme, Study


class KeyHistory(NamedTuple):
    """How work done under one version reads under the current one."""

    renamed: dict[str, str]  # Retired keys; "" where nothing is left of them.
    unknown: list[str]  # Keys that its raters were never asked about.


def versions(study: Study) -> QuerySet[Scheme]:
    return Scheme.objects.filter(project=study.project_id, name=study.tree.name).order_by("version")


def key_history(study: Study) -> dict[UUID, KeyHistory]:
    published = list(versions(study).exclude(published_at=None).defer("document"))
    history = {}
    for position, scheme in enumerate(published):
        later = [(step.tree, step.successors) for step in published[position + 1 :]]
        history[scheme.pk] = KeyHistory(*merged_keys(scheme.tree, later))
    return history
