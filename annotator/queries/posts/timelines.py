"""An item's messages: all of its author's in a timeline study, and otherwise its one post."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypedDict

from django.db.models import F, Q, QuerySet

from annotator.models import Item, Post
from annotator.queries.privacy.masks import mask_kinds
from annotator.queries.privacy.showing import shown

IN_ORDER = (F("written_at").asc(nulls_last=True), "pk")


def posts_of(item: Item) -> QuerySet[Post]:
    own = Q(author=item.post.author_id) if item.study.is_timeline else Q(pk=item.post_id)
    return Post.objects.filter(own).exclude(text="").order_by(*IN_ORDER)


def messages_by_author(author_ids: Sequence[int | None]) -> dict[int | None, list[Post]]:
    found = defaultdict(list)
    posts = Post.objects.filter(author__in=author_ids).exclude(text="")
    for post in posts.defer("original", "original_extra", "extra").order_by(*IN_ORDER):
        found[post.author_id].append(post)
    return found


class Message(TypedDict):
    id: int
    text: str
    masks: list[list[Any]]  # [start, end, kind]
    date: str | None
    score: float | None
    distortions: list[str]


class Timeline(TypedDict):
    messages: list[Message]
    alarm: int | None
    has_detector: bool


def timeline_document(item: Item, *, shows_model: bool) -> Timeline:
    """With no detector, the curve is each message's own risk. None is a message not yet scored."""
    prediction = getattr(item, "prediction", None) if shows_model else None
    points = {point["post"]: point for point in prediction.curve} if prediction else {}
    has_detector = any(point["score"] is not None for point in points.values())

    def message(post: Post) -> Message:
        point, text = points.get(post.pk, {}), shown(post, beside=item)
        return {
            "id": post.pk,
            "text": text,
            "masks": [list(mask) for mask in mask_kinds(post)] if text == post.text else [],
            "date": post.written_at.isoformat() if post.written_at else None,
            "score": point.get("score") if has_detector else post.risk if shows_model else None,
            "distortions": point.get("distortions", []),
        }

    return {
        "messages": list(map(message, posts_of(item).defer("original_extra", "extra"))),
        "alarm": prediction.alarm if prediction else None,
        "has_detector": has_detector,
    }
