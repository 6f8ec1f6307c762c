"""A timeline's label covers the messages that its rater saw, and no later ones."""

from django.db.models import Exists, OuterRef, QuerySet

from annotator.actions.labelling.settling import send_back
from annotator.actions.privacy.audit import record
from annotator.models import Item, Post


def send_back_outdated(items: QuerySet[Item]) -> None:
    """Return to the seniors each final timeline that has a flagged message newer than its label."""
    timelines = items.filter(study__is_timeline=True).order_by("pk")
    # Whatever their state: an answer that is making one final now has not seen our flag.
    ids = list(timelines.select_for_update(no_key=True, of=["self"]).values_list("pk", flat=True))
    news = Post.objects.filter(
        author=OuterRef("post__author"), pk__gt=OuterRef("final__seen_until"), is_flagged=True
    )
    for item in Item.objects.filter(Exists(news), pk__in=ids, state=Item.State.FINAL):
        send_back(item, Item.Dispute.NEWS)
        record("item.reopened", item, actor=None, project_id=item.study.project_id, item_id=item.pk)
