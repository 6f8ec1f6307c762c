"""Raising flags, and what a senior does with one. Nothing here contacts an author."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.labelling.settling import (
    lock_item,
    make_final,
    store_annotation,
    withdraw_seats,
)
from annotator.actions.privacy.audit import record
from annotator.actions.triage.exposure import refresh_seats
from annotator.domain.choices import Choice, Span
from annotator.domain.errors import Conflict, Refusal
from annotator.domain.labelling.notes import checked_text
from annotator.models import Annotation, Flag, Item, Post, Project, Study, User
from annotator.queries.posts.timelines import posts_of

State = Flag.State
# Added to the post's score from 0 to 1. A rater's word outweighs any one phrase.
URGENCY = {"model": 0, "plan": 1, "means": 1, "time": 1, "alarm": 1, "rater": 2}
REOPENING = {"rater", "alarm"}


class Finding(NamedTuple):
    post: Post
    reasons: Sequence[str]
    sentences: Sequence[Span] = ()


@transaction.atomic
def raise_flags(project_id: UUID, findings: Sequence[Finding]) -> None:
    """A post has one flag, which gathers its reasons."""
    by_post = {finding.post.pk: finding for finding in findings}
    posts = Post.objects.filter(pk__in=list(by_post)).order_by("pk")
    risks = dict(posts.select_for_update(no_key=True).values_list("pk", "risk"))
    known = Flag.objects.select_for_update(no_key=True).in_bulk(list(risks))
    flags = []
    for pk, risk in risks.items():
        post, reasons, sentences = by_post[pk]
        flag = known.get(pk) or Flag(post_id=pk, project_id=project_id, author_id=post.author_id)
        if pk in known and REOPENING & set(reasons):
            flag.needs_notice = True
            if flag.state == State.CLOSED:
                flag.state, flag.raised_at, flag.is_overdue = State.OPEN, timezone.now(), False
        flag.reasons = [reason for reason in URGENCY if reason in (*flag.reasons, *reasons)]
        flag.sentences = sorted({(start, end) for start, end in (*flag.sentences, *sentences)})
        flag.urgency = (0.5 if risk is None else risk) + sum(map(URGENCY.__getitem__, flag.reasons))
        flags.append(flag)
    fields = ["state", "reasons", "sentences", "urgency", "raised_at", "is_overdue", "needs_notice"]
    Flag.objects.bulk_create(
        flags, update_conflicts=True, unique_fields=["post"], update_fields=fields
    )
    _mark_flagged([flag.pk for flag in flags if flag.state != State.CLOSED], True)


def withdraw_model_flags(post_ids: Sequence[int]) -> None:
    """Only those that a model alone raised, and that no senior has touched."""
    flags = Flag.objects.filter(pk__in=post_ids, reasons=["model"], handled_by=None)
    ids = list(flags.select_for_update(skip_locked=True).values_list("pk", flat=True))
    Flag.objects.filter(pk__in=ids).delete()
    _mark_flagged(ids, False)


def _mark_flagged(post_ids: Sequence[int], is_flagged: bool) -> None:
    if post_ids:
        Post.objects.filter(pk__in=post_ids).exclude(is_flagged=is_flagged).update(
            is_flagged=is_flagged
        )
        refresh_seats(post_ids)


@transaction.atomic
def escalate(post: Post, *, sentence: Span | None = None, actor: User) -> None:
    require(actor, post.project_id, Right.LABEL)
    raise_flags(post.project_id, [Finding(post, ["rater"], [sentence] if sentence else [])])
    record("post.escalated", post, actor=actor, project_id=post.project_id)


def escalate_item(item: Item, *, actor: User) -> None:
    """With no message named, a timeline's flag goes on its latest."""
    escalate(posts_of(item).last() or item.post, actor=actor)


def _lock(flag: Flag, actor: User) -> Flag:
    require(actor, flag.project_id, Right.TRIAGE)
    Post.objects.select_for_update(no_key=True).values("pk").get(pk=flag.pk)
    return Flag.objects.select_for_update(no_key=True).get(pk=flag.pk)


@transaction.atomic
def acknowledge_flag(flag: Flag, *, actor: User) -> None:
    flag = _lock(flag, actor)
    if flag.state != State.OPEN:
        if flag.handled_by_id == actor.pk:
            return
        raise Conflict(gettext_noop("Another senior has taken this flag."))
    flag.state, flag.handled_by, flag.handled_at = State.ACKNOWLEDGED, actor, timezone.now()
    flag.needs_notice = False
    flag.save()
    record("flag.acknowledged", flag, actor=actor, project_id=flag.project_id)


@transaction.atomic
def close_flag(flag: Flag, *, rating: str, outcome: str, note: str = "", actor: User) -> None:
    flag = _lock(flag, actor)
    if flag.state == State.CLOSED:
        raise Conflict(gettext_noop("This flag has its outcome already."))
    flag.note = checked_text(note)
    if rating == Flag.Rating.HIGH and not flag.note:
        raise Refusal(gettext_noop("For high risk, write down what was done."))
    flag.state, flag.rating, flag.outcome, flag.needs_notice = State.CLOSED, rating, outcome, False
    flag.handled_by, flag.handled_at = actor, timezone.now()
    flag.save()
    _mark_flagged([flag.pk], rating == Flag.Rating.HIGH)
    record(
        "flag.closed", flag, actor=actor, project_id=flag.project_id, rating=rating, outcome=outcome
    )


def mark_overdue_flags() -> None:
    for project in Project.objects.filter(is_live=True):
        deadline = timezone.now() - timedelta(minutes=project.deadline_minutes)
        late = project.flags.filter(state=State.OPEN, is_overdue=False, raised_at__lt=deadline)
        if count := late.update(is_overdue=True, needs_notice=True):
            record("flags.overdue", project, actor=None, project_id=project.pk, count=count)


def adopt_ratings(study: Study) -> None:
    """In the suicide-risk study, a senior's rating settles a post that has no final label yet."""
    unsettled = (Item.State.OPEN, Item.State.DISPUTED)
    rated = study.items.filter(state__in=unsettled, post__flag__rating__in=study.tree.keys)
    for pk, rating, senior in rated.values_list(
        "pk", "post__flag__rating", "post__flag__handled_by"
    ):
        with transaction.atomic():
            if (item := lock_item(pk)).state not in unsettled:
                continue
            label = Annotation(
                item=item,
                author_id=senior,
                kind=Annotation.Kind.ADJUDICATION,
                scheme_id=study.scheme_id,
                spans=item.spans,
            )
            make_final(item, store_annotation(label, {Choice(0, rating)}))
            item.save()
            withdraw_seats(item)
            record(
                "item.adjudicated",
                label,
                actor=label.author,
                project_id=study.project_id,
                item_id=pk,
            )
