from collections.abc import Iterable
from datetime import datetime, time
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.models import Event, Study

TOPICS = {
    "sign_ins": "account.signed_in account.signed_out account.sign_in_failed password.changed password.reset "
    "password.reset_offered second_factor.added second_factor.removed token.created token.revoked",
    "views": "posts.viewed",
    "reveals": "post.revealed post.masked mask.lifted",
    "exports": "dataset.frozen dataset.downloaded dataset.exported model.exported audit.exported",
    "roles": "member.joined member.changed invitation.created invitation.revoked account.deactivated account.restored",
    "settings": "project.configured study.configured study.opened llm.allowed llm.forbidden guide.published",
    "calls": "llm.called",
    "models": "model.added model.promoted model.rolled_back",
    "flags": "post.escalated flag.acknowledged flag.closed flags.overdue flag.taken_over flag.reopened "
    "sample.drawn sample.rated screen.fitted screen.chosen",
    "erasure": "erasure.begun erasure.finished dataset.reissued",
}


def matching_events(study: Study, filters: dict[str, Any]) -> QuerySet[Event]:
    events = Event.objects.filter(project_id=study.project_id).order_by("-pk")
    if topic := filters.get("topic"):
        events = events.filter(verb__in=TOPICS[topic].split())
    if actor := filters.get("actor"):
        events = events.filter(actor=actor)
    if item := filters.get("item"):
        post = study.items.filter(pk=item).values_list("post", flat=True).first()
        events = events.filter(
            Q(item_id=item)
            | Q(target__in=[f"post:{post}", f"flag:{post}"])
            | Q(details__posts__contains=[post])
        )
    for name, lookup, hour in (
        ("since", "created_at__gte", time.min),
        ("until", "created_at__lte", time.max),
    ):
        if day := filters.get(name):
            events = events.filter(**{lookup: timezone.make_aware(datetime.combine(day, hour))})
    return events


def with_item_numbers(events: Iterable[Event], study: Study) -> list[Event]:
    """Events hold posts' ids, but pages number a post by its item in the study."""
    posts = {event: _posts_in(event) for event in events}
    items = study.items.filter(post__in={post for own in posts.values() for post in own})
    number_of = dict(items.values_list("post", "pk"))
    for event, own in posts.items():
        found = sorted(number_of[post] for post in own if post in number_of)
        event.numbers = [event.item_id] if event.item_id else found
    return list(posts)


def _posts_in(event: Event) -> list[int]:
    kind, _, target = event.target.partition(":")
    if kind in ("post", "flag"):
        return [int(target)]
    return event.details["posts"] if event.verb == "posts.viewed" else []
