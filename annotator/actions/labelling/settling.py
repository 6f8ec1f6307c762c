"""How an item moves on once answers are in. Callers hold the item's lock."""

from collections.abc import Iterable, Sequence, Set

from django.utils import timezone

from annotator.access import UNFINISHED
from annotator.domain.choices import Choice, disagreements, most_specific
from annotator.domain.errors import Refusal, gettext_noop
from annotator.models import Annotation, Assignment, Gold, Item, Mark
from annotator.queries.posts.timelines import posts_of


def lock_item(item_id: int) -> Item:
    return Item.objects.select_for_update(no_key=True).get(pk=item_id)


def store_annotation(annotation: Annotation, choices: Set[Choice]) -> Annotation:
    annotation.save(force_insert=True)
    annotation.choices = most_specific(choices)
    Mark.objects.bulk_create(
        Mark(annotation=annotation, unit=unit, key=key) for unit, key in annotation.choices
    )
    return annotation


def checked_onset(item: Item, choices: Set[Choice], onset: int | None) -> int | None:
    """A timeline's second label comes with the message at which one could tell."""
    tree = item.study.tree
    if not tree.is_timeline or Choice(0, tree.keys[1]) not in choices:
        return None
    if not onset or not posts_of(item).filter(pk=onset).exists():
        raise Refusal(gettext_noop("Mark the first message at which you could tell."))
    return onset


def compare(item: Item, answers: Sequence[Annotation]) -> None:
    """Make the item final or disputed, given every rater's latest answer. The caller saves it."""
    differences = disagreements(*(answer.choices_on(item) for answer in answers))
    if not differences:
        if len({answer.onset for answer in answers} - {None}) > 1:
            item.state, item.dispute = Item.State.DISPUTED, Item.Dispute.ONSET
        else:
            make_final(item, answers[-1])
        return
    item.state = Item.State.DISPUTED
    is_subtype = all("." in key for _, key in differences)
    item.dispute = Item.Dispute.SUBTYPE if is_subtype else Item.Dispute.PARENT


def make_final(item: Item, annotation: Annotation) -> None:
    item.state, item.dispute = Item.State.FINAL, ""
    item.final, item.final_at, item.needs_summary = annotation, timezone.now(), True


def withdraw_seats(item: Item) -> None:
    """Take the item out of the queue and out of raters' hands."""
    seats = item.assignments.filter(purpose=Assignment.Purpose.WORK)
    seats.filter(status=Assignment.Status.WAITING).delete()
    seats.filter(status__in=UNFINISHED).update(status=Assignment.Status.WITHDRAWN)


def drop_gold(item_ids: Iterable[int]) -> None:
    """An item whose labels are in doubt again cannot be a yardstick."""
    Gold.objects.filter(item__in=item_ids).delete()
    seats = Assignment.objects.filter(item__in=item_ids, status__in=UNFINISHED)
    seats.exclude(purpose=Assignment.Purpose.WORK).update(status=Assignment.Status.WITHDRAWN)
