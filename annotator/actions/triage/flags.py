"""Raising flags. Nothing here contacts an author."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotator.access import Right, require
from annotator.actions.privacy.audit import record
from annotator.actions.triage.exposure import refresh_seats
from annotator.actions.triage.timelines import send_back_outdated
from annotator.domain.choices import Span
from annotator.domain.triage.assessment import Assessment, distinct
from annotator.domain.triage.urgency import urgency
from annotator.models import Flag, Item, Post, Project, User
from annotator.models.triage import FlagEntry
from annotator.queries.posts.timelines import posts_of

State, Step = Flag.State, FlagEntry.Step
# The reasons that screening a post again never takes away, and their step in its history.
STANDING = {"rater": Step.ESCALATED, "alarm": Step.ALARM, "sample": Step.RAISED}
_RAISED_FIELDS = [
    *("state", "raised_at", "is_overdue", "needs_notice"),
    *("reasons", "kinds", "recency", "sentences", "severity", "urgency"),
]


def lock_flags(post_ids: Sequence[int]) -> list[Flag]:
    """Each post's flag, unsaved and with no reasons if it has none. Erased posts are left out."""
    posts = Post.objects.filter(pk__in=post_ids).only("project", "author", "written_at")
    locked = list(posts.order_by("pk").select_for_update(no_key=True))
    known = Flag.objects.select_for_update(no_key=True).in_bulk(post_ids)
    flags = []
    for post in locked:
        flag = known.get(post.pk) or Flag(project_id=post.project_id, author_id=post.author_id)
        flag.post = post
        flags.append(flag)
    return flags


def _store(flags: Sequence[Flag], entries: Sequence[FlagEntry]) -> None:
    now = timezone.now()
    for flag in flags:
        age = now - flag.post.written_at if flag.post.written_at else None
        flag.urgency = urgency(flag.signs, flag.recency, severity=flag.severity, age=age)
    Flag.objects.bulk_create(
        flags, update_conflicts=True, unique_fields=["post"], update_fields=_RAISED_FIELDS
    )
    FlagEntry.objects.bulk_create(entries)
    mark_flagged([flag.pk for flag in flags if flag.state != State.CLOSED], True)


def mark_flagged(post_ids: Sequence[int], is_flagged: bool) -> None:
    if post_ids:
        Post.objects.filter(pk__in=post_ids).exclude(is_flagged=is_flagged).update(
            is_flagged=is_flagged
        )
        if is_flagged:
            authors = Post.objects.filter(pk__in=post_ids).values("author")
            send_back_outdated(Item.objects.filter(post__author__in=authors))
        refresh_seats(post_ids)


@transaction.atomic
def apply_assessments(
    assessments: Mapping[int, Assessment], severities: Mapping[int, float] | None = None
) -> None:
    """Replace what screening said of these posts before. What people did with a flag stays."""
    raised, entries, withdrawn = [], [], []
    for flag in lock_flags(list(assessments)):
        found = assessments[flag.pk]
        standing = [reason for reason in flag.reasons if reason in STANDING]
        if not found.flagged:
            if flag.reasons and not standing and not flag.handled_by_id:
                withdrawn.append(flag.pk)
            continue
        if not flag.reasons:
            entries.append(FlagEntry(flag=flag, step=Step.RAISED))
        elif found.score is None and "model" in flag.reasons:
            continue  # Phrases alone must not replace what a screen has found.
        flag.sentences = distinct(*(flag.sentences if standing else ()), *found.spans)
        flag.reasons = [*found.reasons, *standing]
        flag.kinds, flag.recency = list(found.kinds), found.recency
        flag.severity = (severities or {}).get(flag.pk, found.score or flag.severity)
        raised.append(flag)
    Flag.objects.filter(pk__in=withdrawn).delete()
    mark_flagged(withdrawn, False)
    _store(raised, entries)


@transaction.atomic
def raise_flags(
    post_ids: Sequence[int],
    reason: str,
    *,
    sentences: Sequence[Span] = (),
    key: str = "",
    actor: User | None = None,
) -> bool:
    """For a `STANDING` reason. A flag that was taken or closed waits again, with a new deadline.

    Return whether anything changed: nothing does when a `key` comes a second time.
    """
    flags = lock_flags(post_ids)
    if key and FlagEntry.objects.filter(flag__in=post_ids, key=key, actor=actor).exists():
        return False
    for flag in flags:
        if flag.state != State.OPEN:
            flag.state, flag.raised_at, flag.is_overdue = State.OPEN, timezone.now(), False
        flag.needs_notice = True
        flag.reasons = list(dict.fromkeys([*flag.reasons, reason]))
        flag.sentences = distinct(*sentences, *flag.sentences)
    step = STANDING[reason]
    _store(flags, [FlagEntry(flag=flag, step=step, key=key, actor=actor) for flag in flags])
    return bool(flags)


@transaction.atomic
def escalate(post: Post, *, sentence: Span | None = None, key: str = "", actor: User) -> None:
    """Offsets that do not fit the post are dropped, since an escalation is never refused."""
    require(actor, post.project_id, Right.LABEL)
    fits = sentence and len(sentence) == 2 and 0 <= sentence[0] < sentence[1] <= len(post.text)
    sentences = [sentence] if sentence and fits else []
    key = key.encode("unicode_escape").decode()[:64]
    if raise_flags([post.pk], "rater", sentences=sentences, key=key, actor=actor):
        record("post.escalated", post, actor=actor, project_id=post.project_id)


def escalate_item(item: Item, *, key: str = "", actor: User) -> None:
    """With no message named, a timeline's flag goes on its latest."""
    escalate(posts_of(item).last() or item.post, key=key, actor=actor)


@transaction.atomic
def mark_overdue_flags() -> None:
    for project in Project.objects.filter(is_live=True):
        deadline = timezone.now() - timedelta(minutes=project.deadline_minutes)
        late = project.flags.filter(state=State.OPEN, is_overdue=False, raised_at__lt=deadline)
        if ids := list(late.select_for_update(skip_locked=True).values_list("pk", flat=True)):
            Flag.objects.filter(pk__in=ids).update(is_overdue=True, needs_notice=True)
            FlagEntry.objects.bulk_create(FlagEntry(flag_id=pk, step=Step.OVERDUE) for pk in ids)
            record("flags.overdue", project, actor=None, project_id=project.pk, count=len(ids))
