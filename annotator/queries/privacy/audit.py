"""Searching the audit trail, and saying whom and which posts its rows are about."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.models import Dataset, Event, Item, Membership, Study, TrainedModel, User
from annotator.models.privacy.erasure import ErasedItem
from annotator.queries.datasets import item_ranges_of

HANDED_OUT = ("dataset.downloaded", "dataset.exported", "model.exported", "pathway.saved")
TOPICS = {
    "sign_ins": "account.signed_in account.signed_out account.sign_in_failed password.changed password.reset "
    "password.reset_offered second_factor.added second_factor.removed token.created token.revoked "
    "sign_on.connected sign_on.disconnected",
    "views": "posts.viewed",
    "reveals": "post.revealed post.masked mask.lifted never_mask.added never_mask.removed",
    "exports": "dataset.frozen dataset.downloaded dataset.exported model.exported audit.exported "
    "pathway.saved findings.downloaded",
    "roles": "member.joined member.changed member.languages_set invitation.created invitation.revoked account.deactivated account.restored",
    "settings": "project.configured study.configured study.opened llm.allowed llm.forbidden llm.retried guide.published "
    "variable.released variable.sealed batch.drawn batch.declared batch.dissolved",
    "calls": "llm.called",
    "models": "model.added model.promoted model.rolled_back",
    "flags": "post.escalated flag.acknowledged flag.closed flags.overdue flag.taken_over flag.reopened "
    "sample.drawn sample.rated screen.fitted screen.chosen",
    "erasure": "erasure.begun erasure.finished dataset.reissued",
}


@dataclass(frozen=True)
class AuditFilters:
    topic: str = ""
    actor: str = ""
    item: int | None = None
    since: date | None = None
    until: date | None = None


class AuditRow(NamedTuple):
    event: Event
    numbers: list[int]  # Of its posts, as the study's pages number them.
    subject: str  # The person, dataset or model that it is about.


def matching_events(study: Study, filters: AuditFilters) -> QuerySet[Event]:
    events = Event.objects.filter(project_id=study.project_id).order_by("-pk")
    if filters.topic:
        events = events.filter(verb__in=TOPICS[filters.topic].split())
    if filters.actor:
        events = events.filter(actor__pk=filters.actor)
    if filters.item:
        events = events.filter(_about_item(study, filters.item))
    for day, lookup, hour in (
        (filters.since, "created_at__gte", time.min),
        (filters.until, "created_at__lte", time.max),
    ):
        if day:
            events = events.filter(**{lookup: timezone.make_aware(datetime.combine(day, hour))})
    return events


def _about_item(study: Study, number: int) -> Q:
    """The rows about an item's post, in any of the project's studies, erased or not."""
    erased = ErasedItem.objects.filter(study=study, pk=number).first()
    item = study.items.filter(pk=number).select_related("post").first()
    if not (found := item or erased):
        return Q(item_id=number)
    post = found.post_id
    numbers = set(
        (ErasedItem if erased else Item).objects.filter(post_id=post).values_list("pk", flat=True)
    )
    about = Q(item_id__in=numbers) | Q(target__in=[f"post:{post}", f"flag:{post}"])
    about |= Q(details__posts__contains=[post])
    if item and item.post.author_id:
        timelines = Item.objects.filter(study__is_timeline=True, post__author=item.post.author_id)
        numbers = numbers | set(timelines.values_list("pk", flat=True))
    # What was handed out after the erasure had been reissued without the post.
    held = Q(created_at__lt=erased.erased_at) if erased else Q()
    return about | Q(
        held, verb__in=[*HANDED_OUT, "dataset.frozen"], target__in=_holders(study, numbers)
    )


def _holders(study: Study, numbers: set[int]) -> list[str]:
    """The datasets that have held one of these items, and the models that learnt from them."""
    datasets = [
        dataset.pk
        for dataset in Dataset.objects.filter(study__project=study.project_id).select_related(
            "study"
        )
        if any(first <= one <= last for first, last in item_ranges_of(dataset) for one in numbers)
    ]
    models = TrainedModel.objects.filter(dataset__in=datasets).values_list("pk", flat=True)
    return [*(f"dataset:{pk}" for pk in datasets), *(f"trainedmodel:{pk}" for pk in models)]


def audit_rows(events: Iterable[Event], study: Study) -> list[AuditRow]:
    posts = {event: _posts_in(event) for event in events}
    wanted = {post for own in posts.values() for post in own}
    number_of = {
        post: number
        for items in (ErasedItem.objects, Item.objects)
        for post, number in items.filter(study=study, post_id__in=wanted).values_list(
            "post_id", "pk"
        )
    }
    names = names_of(map(_subject_of, posts))
    return [
        AuditRow(
            event,
            [event.item_id]
            if event.item_id
            else sorted(number_of[post] for post in own if post in number_of),
            names.get(_subject_of(event), ""),
        )
        for event, own in posts.items()
    ]


def _posts_in(event: Event) -> list[int]:
    kind, _, target = event.target.partition(":")
    if kind in ("post", "flag"):
        return [int(target)]
    listed = event.details.get("posts")
    return listed if isinstance(listed, list) else []


def _subject_of(event: Event) -> str:
    return f"user:{event.details['to']}" if "to" in event.details else event.target


def names_of(targets: Iterable[str]) -> dict[str, str]:
    """Of the people, datasets and models among these targets."""
    keys = defaultdict(set)
    for target in targets:
        kind, _, key = target.partition(":")
        keys[kind].add(key)
    return {
        f"{kind}:{key}": str(name)
        for model, field in (
            (User, "name"),
            (Membership, "user__name"),
            (Dataset, "name"),
            (TrainedModel, "number"),
        )
        if keys[kind := str(model._meta.model_name)]
        for key, name in model._base_manager.filter(pk__in=keys[kind]).values_list("pk", field)
    }
