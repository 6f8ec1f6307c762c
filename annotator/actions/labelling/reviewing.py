"""What a senior does with an item."""

from collections.abc import Sequence, Set

from django.db import transaction
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.labelling.settling import (
    checked_onset,
    drop_gold,
    lock_item,
    make_final,
    store_annotation,
    withdraw_seats,
)
from annotator.actions.privacy.audit import record
from annotator.domain.choices import Choice, Span, disagreements
from annotator.domain.errors import Conflict, Refusal
from annotator.domain.labelling.notes import checked_text
from annotator.domain.posts.segmentation import check_spans
from annotator.domain.studies.schemes import check_choices
from annotator.models import Annotation, Assignment, Item, Question, User
from annotator.queries.labelling.answers import has_rated, item_version, latest_answers

State = Item.State


class StaleItem(Conflict):
    def __init__(self) -> None:
        super().__init__(
            gettext_noop("This post changed while you were looking at it. Look at it again.")
        )


class ReasonNeeded(Refusal):
    def __init__(self) -> None:
        super().__init__(gettext_noop("Give a reason where you set labels of your own."))


def _lock_for_review(item: Item, actor: User, *states: str, based_on: str | None = None) -> Item:
    study = item.study
    require(actor, study.project_id, Right.REVIEW)
    item = lock_item(item.pk)
    item.study = study
    if item.state not in states or (based_on is not None and based_on != item_version(item)):
        raise StaleItem
    return item


def _refuse_own_work(item: Item, actor: User) -> None:
    if has_rated(actor, item):
        raise Refusal(gettext_noop("You rated this post, so another senior must decide it."))


def _audit(verb: str, target: Item | Annotation | Question, item: Item, actor: User) -> None:
    record(verb, target, actor=actor, project_id=item.study.project_id, item_id=item.pk)


@transaction.atomic
def adjudicate(
    item: Item,
    choices: Set[Choice],
    *,
    reason: str = "",
    onset: int | None = None,
    based_on: str,
    actor: User,
) -> Annotation:
    """Settle a dispute, or confirm or correct a final item. `based_on` is its `item_version`."""
    item = _lock_for_review(item, actor, State.DISPUTED, State.FINAL, based_on=based_on)
    _refuse_own_work(item, actor)
    check_choices(choices, item.study.tree, unit_count=len(item.spans))
    answers = {answer: answer.choices_on(item) for answer in latest_answers(item)}
    given = [*answers.values(), *([item.final.choices_on(item)] if item.final else [])]
    reason = checked_text(reason)
    if given and not reason and _departs_from(given, choices, len(item.spans)):
        raise ReasonNeeded

    adjudication = Annotation(
        item=item,
        author=actor,
        kind=Annotation.Kind.ADJUDICATION,
        scheme_id=item.study.scheme_id,
        spans=item.spans,
        note=reason,
        onset=checked_onset(item, choices, onset),
    )
    make_final(item, store_annotation(adjudication, choices))
    item.save()
    withdraw_seats(item)
    for answer, theirs in answers.items():
        seat = Assignment.objects.filter(annotations=answer)
        seat.update(is_overruled=bool(disagreements(theirs, choices)))
    _audit("item.adjudicated", adjudication, item, actor)
    return adjudication


def _departs_from(given: Sequence[Set[Choice]], choices: Set[Choice], unit_count: int) -> bool:
    """Is there a sentence where the choices are neither one rater's nor everyone's together?"""
    options = [*given, set().union(*given)]
    differing = [{unit for unit, _ in disagreements(option, choices)} for option in options]
    return any(all(unit in units for units in differing) for unit in range(unit_count))


@transaction.atomic
def reopen_item(item: Item, *, actor: User) -> None:
    """Return a final or set-aside item to the review queue. Its history stays."""
    item = _lock_for_review(item, actor, State.FINAL, State.SET_ASIDE)
    item.needs_summary = item.final_id is not None
    item.state, item.dispute = State.DISPUTED, Item.Dispute.REOPENED
    item.final = item.final_at = None
    item.save()
    item.assignments.update(is_overruled=False)
    drop_gold([item.pk])
    _audit("item.reopened", item, item, actor)


@transaction.atomic
def set_aside(item: Item, *, actor: User) -> None:
    """Leave an item that cannot be labelled out of the final labels."""
    item = _lock_for_review(item, actor, State.DISPUTED)
    _refuse_own_work(item, actor)
    item.state, item.dispute = State.SET_ASIDE, ""
    item.save()
    withdraw_seats(item)
    _audit("item.set_aside", item, item, actor)


@transaction.atomic
def change_sentences(item: Item, spans: Sequence[Span], *, based_on: str, actor: User) -> None:
    """Split or merge sentences. Each new one carries the labels of all that it overlaps."""
    item = _lock_for_review(item, actor, State.OPEN, State.DISPUTED, State.FINAL, based_on=based_on)
    if item.study.tree.level != "sentence":
        raise Refusal(gettext_noop("This study labels whole posts, so it has no sentence breaks."))
    check_spans(spans, item.post.text)
    item.spans = [list(span) for span in spans]
    if item.state == State.FINAL:
        # Carried labels are a guess, and a guess must not stay final unseen.
        item.state, item.dispute = State.DISPUTED, Item.Dispute.REOPENED
        item.final, item.final_at, item.needs_summary = None, None, True
        drop_gold([item.pk])
    item.save()
    _audit("item.sentences_changed", item, item, actor)


@transaction.atomic
def answer_question(question: Question, answer: str, *, actor: User) -> None:
    item = question.item
    require(actor, item.study.project_id, Right.REVIEW)
    if not answer.strip():
        raise Refusal(gettext_noop("Write your answer first."))
    unanswered = Question.objects.filter(pk=question.pk, answered_by=None)
    if not unanswered.update(answer=checked_text(answer), answered_by=actor):
        raise Conflict(gettext_noop("Another senior has just answered this question."))
    _audit("question.answered", question, item, actor)
