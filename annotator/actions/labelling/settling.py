"""How an item moves on once answers are in. Callers hold the item's lock."""

from collections.abc import Iterable, Sequence, Set

from django.utils import timezone

from annotator.access import UNFINISHED
from annotator.domain.choices import Choice, most_specific
from annotator.domain.errors import Refusal, gettext_noop
from annotator.domain.labelling.notes import checked_text
from annotator.domain.pathways.chains import Chains, chains_differ, checked_chains
from annotator.domain.studies.scales import differences
from annotator.models import Annotation, Assignment, Item, Mark, Study
from annotator.queries.labelling.answers import last_message, latest_answers, present_choices
from annotator.queries.pathways import records_chains
from annotator.queries.posts.timelines import posts_of
from annotator.queries.privacy.masks import with_hand_masks

State, Dispute = Item.State, Item.Dispute


def lock_item(item_id: int, study: Study | None = None) -> Item:
    item = Item.objects.select_for_update(no_key=True).get(pk=item_id)
    if study:
        item.study = study
    return item


def store_annotation(annotation: Annotation, choices: Set[Choice]) -> Annotation:
    annotation.seen_until = annotation.seen_until or last_message(annotation.item)
    annotation.chains = chains_to_store(annotation.item, annotation.chains, choices)
    annotation.save(force_insert=True)
    annotation.choices = most_specific(choices)
    Mark.objects.bulk_create(
        Mark(annotation=annotation, unit=unit, key=key) for unit, key in annotation.choices
    )
    return annotation


def chains_to_store(item: Item, chains: Chains | None, choices: Set[Choice]) -> Chains | None:
    return checked_chains(chains, choices, len(item.spans)) if records_chains(item.study) else None


def says_the_same(
    stored: Annotation, choices: Set[Choice], chains: Chains | None, note: str, onset: int | None
) -> bool:
    """Whether a request is only the one that stored this annotation, sent again."""
    item = stored.item
    return (
        (stored.choices, stored.onset) == (most_specific(choices), onset)
        and stored.note == checked_note(item, note)
        and stored.chains == chains_to_store(item, chains, choices)
    )


def checked_note(item: Item, text: str) -> str:
    return checked_text(text) and with_hand_masks(item.post, checked_text(text))


def checked_onset(item: Item, choices: Set[Choice], onset: int | None) -> int | None:
    """A timeline's second label comes with the message at which one could tell."""
    tree = item.study.tree
    if not tree.is_timeline or (Choice(0, tree.keys[1]) not in choices and not onset):
        return None
    if Choice(0, tree.keys[1]) not in choices:
        raise Refusal(
            gettext_noop(
                "A first message is marked, but this label takes none. Change one of them."
            )
        )
    if not onset or not posts_of(item).filter(pk=onset).exists():
        raise Refusal(gettext_noop("Mark the first message at which you could tell."))
    return onset


def compare(item: Item, answers: Sequence[Annotation]) -> None:
    """Make the item final or disputed, given every rater's latest answer. The caller saves it."""
    if dispute := _dispute(item, answers):
        item.state, item.dispute = State.DISPUTED, dispute
    else:  # The last to be given is the one under the newest guide.
        make_final(item, max(answers, key=lambda answer: answer.pk))


def _dispute(item: Item, answers: Sequence[Annotation]) -> str:
    if any(answer.spans != item.spans for answer in answers):
        return Dispute.BREAKS  # Labels that were carried over are nobody's choice.
    if differing := differences(item.study.tree, *(present_choices(one, item) for one in answers)):
        is_subtype = all("." in key for _, key in differing)
        return Dispute.SUBTYPE if is_subtype else Dispute.PARENT
    if records_chains(item.study) and chains_differ(*(answer.chains for answer in answers)):
        return Dispute.CHAINS
    if len({answer.onset for answer in answers} - {None}) > 1:
        return Dispute.ONSET
    seen = [answer.seen_until for answer in answers if answer.seen_until]
    has_news = seen and posts_of(item).filter(pk__gt=min(seen), is_flagged=True).exists()
    return Dispute.NEWS if has_news else ""


def close_without_raters(item: Item, *, enough: int) -> None:
    """Stop waiting for answers. With fewer than `enough`, a senior decides."""
    withdraw_seats(item)
    if len(answers := latest_answers(item)) >= enough:
        compare(item, answers)
    else:
        skips = item.assignments.filter(
            round=item.round, purpose=Assignment.Purpose.WORK, status=Assignment.Status.SKIPPED
        )
        item.state = State.DISPUTED
        item.dispute = Dispute.SKIPPED if skips.exists() else Dispute.UNFILLED
    item.save()


def send_back(item: Item, dispute: str) -> None:
    """Return a final or set-aside item to the seniors. Its history stays."""
    item.needs_summary |= item.final_id is not None
    item.state, item.dispute = State.DISPUTED, dispute
    item.final = item.final_at = None
    item.save()
    item.assignments.update(is_overruled=False)
    pause_gold([item.pk])


def make_final(item: Item, annotation: Annotation) -> None:
    item.state, item.dispute = State.FINAL, ""
    item.final, item.final_at, item.needs_summary = annotation, timezone.now(), True


def withdraw_seats(item: Item) -> None:
    """Take the item out of the queue and out of raters' hands."""
    seats = item.assignments.filter(purpose=Assignment.Purpose.WORK)
    seats.filter(status=Assignment.Status.WAITING).delete()
    seats.filter(status__in=UNFINISHED).update(status=Assignment.Status.WITHDRAWN)


def pause_gold(item_ids: Iterable[int]) -> None:
    """An item whose labels are in doubt cannot be a yardstick, so take it out of raters' hands."""
    seats = Assignment.objects.filter(item__in=item_ids, status__in=UNFINISHED)
    seats.exclude(purpose=Assignment.Purpose.WORK).update(status=Assignment.Status.WITHDRAWN)
