"""The answers given on an item. Callers check who may see them."""

import hashlib
from collections import ChainMap
from collections.abc import Iterable, Sequence

import orjson
from django.db.models import Max, Q

from annotator.domain.choices import Choice, renamed
from annotator.domain.labelling.drafts import View
from annotator.models import Annotation, Assignment, Item, Mark, Prediction, Study, User
from annotator.queries.posts.timelines import posts_of
from annotator.queries.studies.schemes import key_history

# Plain SQL, since every submit runs it.
_LATEST_ANSWERS = """
    SELECT answer.*, (SELECT jsonb_agg(jsonb_build_array(unit, key)) FROM annotator_mark
                      WHERE annotation_id = answer.id)::text AS listed_marks
    FROM annotator_item item
         JOIN annotator_assignment seat ON seat.item_id = item.id AND seat.round = item.round
         JOIN annotator_annotation answer ON answer.assignment_id = seat.id AND answer.revision = seat.revision
    WHERE item.id = ANY(%s::bigint[]) AND seat.purpose = 'work' ORDER BY seat.number
"""


def latest_answers(item: Item) -> list[Annotation]:
    """Return each rater's latest revision in the present round, in seat order."""
    return latest_answers_by_item([item.pk])[item.pk]


def latest_answers_by_item(item_ids: Sequence[int]) -> dict[int, list[Annotation]]:
    found: dict[int, list[Annotation]] = {item_id: [] for item_id in item_ids}
    for answer in Annotation.objects.raw(_LATEST_ANSWERS, [list(item_ids)]):
        marks = orjson.loads(vars(answer)["listed_marks"] or "[]")
        answer.choices = {Choice(*mark) for mark in marks}
        found[answer.item_id].append(answer)
    return found


def with_choices(annotations: Iterable[Annotation]) -> list[Annotation]:
    """Load the marks of many annotations in one query."""
    by_id = {annotation.pk: annotation for annotation in annotations}
    for annotation in by_id.values():
        annotation.choices = set()
    marks = Mark.objects.filter(annotation__in=list(by_id)).values_list("annotation", "unit", "key")
    for annotation_id, unit, key in marks:
        by_id[annotation_id].choices.add(Choice(unit, key))
    return list(by_id.values())


def last_settled(item: Item) -> Annotation | None:
    """The final labels, or those that a senior or an import gave before it was sent back."""
    if item.final or not item.was_sent_back:
        return item.final
    newest = item.annotations.filter(Q(assignment=None) | Q(assignment__purpose="work")).last()
    return newest if newest and newest.kind != Annotation.Kind.RATING else None


def has_rated(user: User, item: Item) -> bool:
    seats = item.assignments.filter(rater=user, purpose=Assignment.Purpose.WORK)
    return seats.filter(revision__gt=0).exists()


def successors_of(study: Study, keys: Iterable[str]) -> dict[str, str]:
    """What each of these keys that is retired has become: "" if nothing."""
    if not (retired := set(keys) - study.tree.by_key.keys()):
        return {}
    known = ChainMap(*(version.renamed for version in key_history(study).values()))
    return {key: known.get(key, "") for key in retired}


def present_choices(answer: Annotation | Prediction, item: Item) -> set[Choice]:
    """The choices on the item's present sentences, in the present guide's keys."""
    choices = answer.choices_on(item)
    return renamed(choices, successors_of(item.study, (key for _, key in choices)))


def last_message(item: Item) -> int | None:
    """The highest post id of a timeline."""
    return posts_of(item).aggregate(id=Max("pk"))["id"] if item.study.is_timeline else None


def view_of(item: Item) -> View:
    return View(item.study.scheme_id, item.spans, (item.post.text, last_message(item)))


def item_version(item: Item) -> str:
    """A checksum of what a senior is shown, which exposes a decision made on stale answers."""
    work = item.annotations.exclude(assignment__purpose__in=set(Assignment.Purpose) - {"work"})
    newest = work.aggregate(id=Max("pk"))["id"]
    shown = f"{newest} {item.state} {item.round} {view_of(item).version}"
    return hashlib.sha256(shown.encode()).hexdigest()[:16]
