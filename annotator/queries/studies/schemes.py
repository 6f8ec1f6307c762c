"""A study's scheme through its versions."""

from typing import NamedTuple
from uuid import UUID

from django.db.models import F, QuerySet

from annotator.domain.studies.scheme_changes import Change, merged_keys, scheme_changes
from annotator.models import Annotation, Item, Mark, Scheme, Study, User


class KeyHistory(NamedTuple):
    """How work done under one version reads under the current one."""

    renamed: dict[str, str]  # Retired keys; "" where nothing is left of them.
    unknown: list[str]  # Keys that its raters were never asked about.


def versions(study: Study) -> QuerySet[Scheme]:
    return Scheme.objects.filter(project=study.project_id, name=study.tree.name).order_by("version")


def draft_of(study: Study) -> Scheme | None:
    return versions(study).filter(published_at=None).first()


def has_guide_changed(study: Study, rater: User) -> bool:
    """Since the rater's last answer."""
    seats = study.assignments.filter(rater=rater, status="submitted", finished_at__isnull=False)
    last = seats.order_by("-finished_at").values("pk")[:1]
    return Annotation.objects.filter(assignment__in=last).exclude(scheme=study.scheme_id).exists()


def changes_in(study: Study, version: Scheme) -> list[Change]:
    before = versions(study).filter(version__lt=version.version).last()
    return scheme_changes(before.tree, version.tree, version.successors) if before else []


def affected_items(study: Study, version: Scheme, key: str) -> QuerySet[Item]:
    """Settled items that were labelled with `key` ("" for anything) before that version."""
    earlier = list(versions(study).filter(version__lt=version.version).values_list("pk", flat=True))
    older = Annotation.objects.filter(scheme__in=earlier)
    if key:
        older = older.filter(pk__in=Mark.under(key).values("annotation"))
    final = study.items.filter(state=Item.State.FINAL, final__in=older.values("pk"))
    disputed = older.filter(
        item__study=study, item__state=Item.State.DISPUTED, assignment__round=F("item__round")
    )
    return study.items.filter(pk__in=final.values("pk").union(disputed.values("item")))


def key_history(study: Study) -> dict[UUID, KeyHistory]:
    published = list(versions(study).exclude(published_at=None).defer("document"))
    history = {}
    for position, scheme in enumerate(published):
        later = [(step.tree, step.successors) for step in published[position + 1 :]]
        history[scheme.pk] = KeyHistory(*merged_keys(scheme.tree, later))
    return history
