"""Raters' questions and their proposals for sentence breaks, and seniors' answers."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.labelling.reviewing import change_sentences
from annotator.actions.labelling.settling import checked_note, lock_item
from annotator.actions.privacy.audit import record
from annotator.domain.choices import Span
from annotator.domain.errors import Conflict, Refusal
from annotator.domain.posts.segmentation import check_span, check_spans, with_replacement
from annotator.models import Item, Question, User
from annotator.queries.labelling.answers import item_version


def _audit(verb: str, question: Question, actor: User) -> None:
    item = question.item
    record(verb, question, actor=actor, project_id=item.study.project_id, item_id=item.pk)


@transaction.atomic
def ask_senior(item: Item, span: Span | None, text: str, *, actor: User) -> None:
    """With no span, the question is about the whole post."""
    span = span or (0, len(item.post.text))
    check_span(span, item.post.text)
    if not (text := checked_note(item, text)):
        raise Refusal(gettext_noop("Write your question first."))
    _put(item, actor, kind=Question.Kind.QUESTION, span=list(span), text=text)


@transaction.atomic
def propose_breaks(item: Item, proposed: Sequence[Span], *, actor: User) -> None:
    """Ask for these sentences in place of those that cover the same text now."""
    span = check_spans(proposed, item.post.text, is_whole=False)
    if with_replacement(item.spans, proposed) != item.spans:
        _put(item, actor, kind=Question.Kind.BREAK, span=list(span), proposed=proposed)


def _put(item: Item, actor: User, **fields: object) -> None:
    """The same question sent twice is one question."""
    require(actor, item.study.project_id, Right.LABEL)
    lock_item(item.pk)
    if not item.questions.filter(asker=actor, **fields).exists():
        _audit("question.asked", item.questions.create(asker=actor, **fields), actor)


@transaction.atomic
def answer_question(question: Question, answer: str, *, actor: User) -> None:
    require(actor, question.item.study.project_id, Right.REVIEW)
    if not (answer := checked_note(question.item, answer)):
        raise Refusal(gettext_noop("Write your answer first."))
    same = Question.objects.filter(pk=question.pk)
    if same.filter(answered_by=None).update(answer=answer, answered_by=actor):
        _audit("question.answered", question, actor)
    elif not same.filter(answer=answer, answered_by=actor).exists():
        raise Conflict(gettext_noop("Another senior has just answered this question."))


@transaction.atomic
def accept_breaks(question: Question, *, actor: User) -> None:
    require(actor, question.item.study.project_id, Right.REVIEW)
    item = lock_item(question.item_id, question.item.study)
    question.refresh_from_db()
    spans = with_replacement(item.spans, question.proposed or [])
    if question.answered_by_id and spans != item.spans:
        raise Conflict(gettext_noop("Another senior has just answered this question."))
    change_sentences(item, spans, based_on=item_version(item), actor=actor)
