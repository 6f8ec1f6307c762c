"""Editing the scheme and its guide as a draft, and publishing that as a version."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypedDict

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import UNFINISHED, Right, require
from annotator.actions.labelling.settling import pause_gold
from annotator.actions.learning.suggestions import request_suggestions
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Conflict, Refusal
from annotator.domain.labelling.notes import checked_text
from annotator.domain.studies.scheme_changes import scheme_changes
from annotator.domain.studies.schemes import SchemeTree, parse_scheme
from annotator.domain.studies.shortcuts import check_honoured
from annotator.models import Assignment, Item, Scheme, Split, Study, User
from annotator.queries.studies.schemes import affected_items, draft_of, versions


class Wording(TypedDict):
    """What a senior writes for a label, by language."""

    name: dict[str, str]
    definition: dict[str, str]
    examples: dict[str, list[str]]
    not_to_confuse: dict[str, str]
    shortcut: str


@contextmanager
def _drafting(study: Study, actor: User) -> Iterator[Scheme]:
    """Yield the study's one draft, and save it if it is still a sound scheme."""
    require(actor, study.project_id, Right.REVIEW)
    with transaction.atomic():
        current = Study.objects.select_for_update(no_key=True).get(pk=study.pk).scheme
        draft = draft_of(study) or Scheme(
            project_id=study.project_id,
            name=current.name,
            version=current.version + 1,
            document=_with_fixed_shortcuts(current.tree),
        )
        yield draft
        tree = parse_scheme(draft.document)
        check_honoured(
            {label.key: label.shortcut for label in tree.labels if label.key not in tree.points}
        )
        scheme_changes(current.tree, tree, draft.successors)
        draft.document = tree.as_document()
        draft.save()
        record("guide.edited", draft, actor=actor, project_id=study.project_id)


def _with_fixed_shortcuts(tree: SchemeTree) -> dict[str, Any]:
    """Retiring one label must not move the keys that raters know by heart."""
    document = tree.as_document()
    for entry in document["labels"]:
        entry["shortcut"] = tree.shortcuts.get(entry["key"], "")[-1:]
    return document


def _entry(draft: Scheme, key: str) -> dict[str, Any]:
    for entry in draft.document["labels"]:
        if entry["key"] == key:
            return entry
    raise Conflict(gettext_noop("The draft has no label “%(key)s”."), key=key)


def _named(fields: Wording) -> Wording:
    if not any(map(str.strip, fields["name"].values())):
        raise Refusal(gettext_noop("Give the label a name in at least one language."))
    return fields


def edit_label(study: Study, key: str, fields: Wording, *, actor: User) -> None:
    with _drafting(study, actor) as draft:
        _entry(draft, key).update(_named(fields))


def add_label(study: Study, key: str, fields: Wording, *, actor: User) -> None:
    """It goes after its siblings, so that their shortcuts stay as they are."""
    with _drafting(study, actor) as draft:
        if any(key in version.tree.by_key for version in versions(study)):
            raise Refusal(
                gettext_noop("The key “%(key)s” has been used before. Choose another."), key=key
            )
        labels, parent = draft.document["labels"], key.rpartition(".")[0]
        family = [
            at for at, entry in enumerate(labels) if f"{entry['key']}.".startswith(f"{parent}.")
        ]
        labels.insert(
            family[-1] + 1 if parent and family else len(labels), {"key": key, **_named(fields)}
        )


def retire_label(study: Study, key: str, successors: Sequence[str], *, actor: User) -> None:
    """One successor makes it a merge, and several a split."""
    with _drafting(study, actor) as draft:
        tree = draft.tree
        if key in tree.points:
            raise Refusal(gettext_noop("A scale keeps all its points. Retire the whole scale."))
        if tree.children(key) and key not in tree.scales:
            raise Refusal(gettext_noop("Retire this label’s subtypes first."))
        for gone in [key, *(point.key for point in tree.children(key))]:
            draft.document["labels"].remove(_entry(draft, gone))
        draft.successors[key] = list(successors)


def add_example(item: Item, unit: int, key: str, *, actor: User) -> None:
    """Copy a settled sentence into the draft. Every rater reads it, so it must not be judged on."""
    if item.post.split != Split.TRAIN or not item.final or not 0 <= unit < len(item.spans):
        raise Refusal(gettext_noop("Only final posts of the training split can be examples."))
    with _drafting(item.study, actor) as draft:
        examples = _entry(draft, key)["examples"].setdefault(item.post.language, [])
        if item.sentences[unit] not in examples:
            examples.append(item.sentences[unit])
        item.post.quotations.get_or_create(text=item.sentences[unit].strip())


@transaction.atomic
def discard_draft(study: Study, *, actor: User) -> None:
    require(actor, study.project_id, Right.REVIEW)
    if draft := draft_of(study):
        record("guide.discarded", draft, actor=actor, project_id=study.project_id)
        draft.delete()


@transaction.atomic
def publish_draft(study: Study, note: str, *, seen: str = "", actor: User) -> Scheme:
    """`seen` is the draft's `checksum` on the page that the senior read."""
    require(actor, study.project_id, Right.REVIEW)
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    if not (draft := draft_of(study)):
        raise Conflict(gettext_noop("There is no draft to publish."))
    if seen and seen != draft.checksum:
        raise Conflict(
            gettext_noop("A colleague has changed the draft. Read it again, then publish.")
        )
    draft.note, draft.published_at = checked_text(note), timezone.now()
    draft.save()
    study.scheme = draft
    study.save(update_fields=["scheme"])
    if study.shows_suggestions:
        request_suggestions(study)
    record(
        "guide.published", draft, actor=actor, project_id=study.project_id, version=draft.version
    )
    return draft


@transaction.atomic
def queue_affected_again(study: Study, version: Scheme, key: str, *, actor: User) -> int:
    """Start a new round on the items that one change touches. Earlier answers stay on record."""
    require(actor, study.project_id, Right.REVIEW)
    locked = affected_items(study, version, key).order_by("pk").select_for_update(no_key=True)
    ids = list(locked.values_list("pk", flat=True))
    pause_gold(ids)
    seats = Assignment.objects.filter(item__in=ids)
    seats.filter(status=Assignment.Status.WAITING).delete()
    seats.filter(status__in=UNFINISHED).update(status=Assignment.Status.WITHDRAWN)
    seats.filter(is_overruled=True).update(is_overruled=False)
    Item.objects.filter(pk__in=ids).update(
        round=F("round") + 1,
        state=Item.State.OPEN,
        dispute="",
        final=None,
        final_at=None,
        needs_summary=True,
    )
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO annotator_assignment (item_id, study_id, round, priority) "
            "SELECT id, study_id, round, priority FROM annotator_item WHERE id = ANY(%s)",
            [ids],
        )
    record("items.queued_again", version, actor=actor, project_id=study.project_id, count=len(ids))
    return len(ids)
