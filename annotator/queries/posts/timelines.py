"""An item's messages: all of its author's in a timeline study, and otherwise its one post."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import F, Q, QuerySet

from annotator.models import Item, Post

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


def items_showing(posts: Sequence[Post]) -> QuerySet[Item]:
    authors = {post.author_id for post in posts} - {None}
    timelines = Item.objects.filter(study__is_timeline=True, post__author__in=authors)
    own = Item.objects.filter(post__in=[post.pk for post in posts])
    return Item.objects.filter(pk__in=own.values("pk").union(timelines.values("pk")))


def timeline_document(item: Item, *, shows_model: bool) -> dict[str, Any]:
    """With no detector, the curve is each message's own risk. None is a message not yet scored."""
    prediction = getattr(item, "prediction", None) if shows_model else None
    points = {point["post"]: point for point in prediction.curve} if prediction else {}
    has_detector = any(point["score"] is not None for point in points.values())

    def message(post: Post) -> dict[str, Any]:
        point = points.get(post.pk, {})
        return {
            "id": post.pk,
            "text": post.text,
            "date": post.written_at and post.written_at.isoformat(),
            "score": point.get("score") if has_detector else post.risk if shows_model else None,
            "distortions": point.get("distortions", []),
        }

    return {
        "messages": list(map(message, posts_of(item).defer("original"))),
        "alarm": prediction and prediction.alarm,
        "has_detector": has_detector,
    }
