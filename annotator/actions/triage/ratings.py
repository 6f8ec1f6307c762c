"""Seniors' ratings of flags as labels of the suicide-risk study."""

from django.db import transaction

from annotator.actions.labelling.settling import (
    lock_item,
    make_final,
    store_annotation,
    withdraw_seats,
)
from annotator.actions.privacy.audit import record
from annotator.domain.choices import Choice
from annotator.models import Annotation, Flag, Item, Study

# That scheme's `low` is all that is not `high`.
KEYS = {"none": "low", "low": "low", "high": "high"}


def adopt_ratings(study: Study) -> None:
    """In the suicide-risk study, a senior's rating settles a post that has no final label yet."""
    unsettled = (Item.State.OPEN, Item.State.DISPUTED)
    rated = study.items.filter(
        state__in=unsettled,
        post__flag__state=Flag.State.CLOSED,
        post__flag__rating__in=[rating for rating, key in KEYS.items() if key in study.tree.keys],
    )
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
            make_final(item, store_annotation(label, {Choice(0, KEYS[rating])}))
            item.save()
            withdraw_seats(item)
            record(
                "item.adjudicated",
                label,
                actor=label.author,
                project_id=study.project_id,
                item_id=pk,
            )
