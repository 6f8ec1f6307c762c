"""What a senior does with an item."""

from collections.abc import Sequence, Set

from django.db import transaction
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.labelling.settling import (
    checked_note,
    checked_onset,
    lock_item,
    make_final,
    says_the_same,
    send_back,
    store_annotation,
    withdraw_seats,
)
from annotator.actions.privacy.audit import record
from annotator.domain.choices import Choice, Span, carried_units, disagreements
from annotator.domain.errors import Conflict, Refusal
from annotator.domain.pathways.chains import Chains, chains_differ
from annotator.domain.posts.segmentation import check_spans, overlapping
from annotator.domain.studies.schemes import check_choices
from annotator.models import Annotation, Assignment, Item, Question, User
from annotator.queries.labelling.answers import (
    item_version,
    last_settled,
    latest_answers,
    present_choices,
)
from annotator.queries.labelling.reviews import may_decide

State = Item.State


class StaleItem(Conflict):
    def __init__(self) -> None:
        super().__init__(
            gettext_noop("This post changed while you were looking at it. Look at it again.")
        )


class ReasonNeeded(Refusal):
    def __init__(self) -> None:
        super().__init__(gettext_noop("Give a reason where you set labels of your own."))


def _lock_for_review(item: Item, actor: User) -> Item:
    require(actor, item.study.project_id, Right.REVIEW)
    return lock_item(item.pk, item.study)


def _check_seen(item: Item, based_on: str | None, *states: str) -> None:
    if item.state not in states or based_on not in (None, item_version(item)):
        raise StaleItem


def _refuse_own_work(item: Item, actor: User) -> None:
    if not may_decide(actor, item):
        raise Refusal(gettext_noop("You rated this post, so another senior must decide it."))


def _audit(verb: str, target: Item | Annotation, item: Item, actor: User) -> None:
    record(verb, target, actor=actor, project_id=item.study.project_id, item_id=item.pk)


@transaction.atomic
def adjudicate(
    item: Item,
    choices: Set[Choice],
    *,
    reason: str = "",
    onset: int | None = None,
    chains: Chains | None = None,
    based_on: str,
    actor: User,
) -> Annotation:
    """Settle a dispute, or confirm or correct a final item. `based_on` is its `item_version`."""
    item = _lock_for_review(item, actor)
    reason = checked_note(item, reason)
    final = item.final
    is_repeat = final and final.author_id == actor.pk and based_on != item_version(item)
    if final and is_repeat and says_the_same(final, choices, chains, reason, onset):
        return final
    _check_seen(item, based_on, State.DISPUTED, State.FINAL)
    _refuse_own_work(item, actor)
    check_choices(choices, item.study.tree, unit_count=len(item.spans))
    answers = latest_answers(item)
    given = [*answers, *filter(None, [last_settled(item)])]
    if given and not reason and _departs_from(given, choices, item):
        raise ReasonNeeded

    adjudication = Annotation(
        item=item,
        author=actor,
        kind=Annotation.Kind.ADJUDICATION,
        scheme_id=item.study.scheme_id,
        spans=item.spans,
        note=reason,
        chains=chains,
        onset=checked_onset(item, choices, onset),
    )
    make_final(item, store_annotation(adjudication, choices))
    item.save()
    withdraw_seats(item)
    for answer in answers:
        seat = Assignment.objects.filter(annotations=answer)
        differing = _differing_units(present_choices(answer, item), choices)
        chained = [answer.chains if answer.spans == item.spans else None, adjudication.chains]
        seat.update(
            is_overruled=bool(differing - carried_units(answer.spans, item.spans))
            or (None not in chained and chains_differ(*chained))
        )
    _audit("item.adjudicated", adjudication, item, actor)
    return adjudication


def _differing_units(first: Set[Choice], second: Set[Choice]) -> set[int]:
    return {unit for unit, _ in disagreements(first, second)}


def _departs_from(given: Sequence[Annotation], choices: Set[Choice], item: Item) -> bool:
    """Is there a sentence where the choices are neither one answer's nor everyone's together?

    A sentence that is newer than an answer does not count: that answer said nothing about it.
    """
    options = [present_choices(answer, item) for answer in given]
    options.append(set().union(*options))
    departures = set.intersection(*(_differing_units(option, choices) for option in options))
    return bool(departures.difference(*(carried_units(one.spans, item.spans) for one in given)))


@transaction.atomic
def reopen_item(item: Item, *, based_on: str | None = None, actor: User) -> None:
    """Return a final or set-aside item to the review queue. Its history stays."""
    item = _lock_for_review(item, actor)
    if item.state != State.DISPUTED:
        _check_seen(item, based_on, State.FINAL, State.SET_ASIDE)
        send_back(item, Item.Dispute.REOPENED)
        _audit("item.reopened", item, item, actor)


@transaction.atomic
def set_aside(item: Item, *, based_on: str | None = None, actor: User) -> None:
    """Leave an item that cannot be labelled out of the final labels, until it is reopened."""
    item = _lock_for_review(item, actor)
    if item.state == State.SET_ASIDE:
        return
    _check_seen(item, based_on, State.DISPUTED)
    _refuse_own_work(item, actor)
    item.state, item.dispute = State.SET_ASIDE, ""
    item.save()
    withdraw_seats(item)
    _audit("item.set_aside", item, item, actor)


@transaction.atomic
def change_sentences(item: Item, spans: Sequence[Span], *, based_on: str, actor: User) -> None:
    """Split or merge sentences. The labels of those that they overlap become suggestions."""
    item = _lock_for_review(item, actor)
    before, after = item.spans, [list(span) for span in spans]
    if after == before:
        return
    _check_seen(item, based_on, State.OPEN, State.DISPUTED, State.FINAL, State.SET_ASIDE)
    if item.study.tree.level != "sentence":
        raise Refusal(gettext_noop("This study labels whole posts, so it has no sentence breaks."))
    check_spans(spans, item.post.text)
    item.spans = after
    item.save()
    if item.state == State.FINAL:
        send_back(item, Item.Dispute.REOPENED)
    for report in item.questions.filter(kind=Question.Kind.BREAK, answered_by=None):
        if overlapping(before, report.span) != overlapping(after, report.span):
            report.answered_by = actor
            report.save(update_fields=["answered_by"])
    _audit("item.sentences_changed", item, item, actor)
