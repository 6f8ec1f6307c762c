"""Batches, and how far their raters have come."""

from django.db.models import QuerySet

from annotator.models import Item, Study


def corpus_items(study: Study) -> QuerySet[Item]:
    """What there is to label."""
    return study.items.exclude(state__in=[Item.State.CONTEXT, Item.State.SET_ASIDE])
