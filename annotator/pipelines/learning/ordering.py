"""Ordering the queue by what a model would learn most from."""

import numpy as np
from django.db import connection, transaction
from django.db.models import Count

from annotator.actions.labelling.queue import MOST_MODEL_PRIORITY
from annotator.models import Item, Mark, Split, Study
from annotator.models.learning.embeddings import StoredVectors
from inference.classifiers.selection import queue_order
from inference.encoders.embeddings import embed

POOL = MOST_MODEL_PRIORITY  # Items that are ordered at once.

_SET_PRIORITIES = """
    UPDATE annotator_assignment SET priority = new.priority
    FROM unnest(%s::bigint[], %s::int[]) new(item_id, priority)
    WHERE id IN (SELECT id FROM annotator_assignment
                 WHERE study_id = %s AND status = 'waiting' AND number = 1 AND priority <= %s
                 FOR NO KEY UPDATE SKIP LOCKED)
      AND annotator_assignment.item_id = new.item_id
"""


@transaction.atomic
def order_queue(study: Study, source: str) -> None:
    """Test items keep their places, so the test split stays a fair sample."""
    untouched = study.assignments.filter(status="waiting", number=1, priority__lte=POOL)
    items = Item.objects.filter(pk__in=untouched.values("item"), prediction__source=source)
    queue = list(
        items.select_related("post", "prediction").defer("post__original").order_by("pk")[:POOL]
    )
    movable = [item for item in queue if item.post.split != Split.TEST]
    if not movable:
        return
    keys = study.tree.keys
    marks = Mark.objects.filter(annotation__final_of__study=study)
    given = dict(marks.values_list("key").annotate(Count("unit")))
    texts = [item.post.text[start:end] for item in movable for start, end in item.prediction.spans]
    order = queue_order(
        np.array(
            [
                [unit.get(key, 0) for key in keys]
                for item in movable
                for unit in item.prediction.scores
            ]
        ),
        embed(texts, StoredVectors(study.project_id)),
        np.array(
            [
                sum(given[other] for other in given if f"{other}.".startswith(f"{key}."))
                for key in keys
            ]
        ),
        owners=np.repeat(range(len(movable)), [len(item.prediction.spans) for item in movable]),
    )
    ranked = (movable[position] for position in order)
    ids = [(item if item.post.split == Split.TEST else next(ranked)).pk for item in queue]
    with connection.cursor() as cursor:
        cursor.execute(
            _SET_PRIORITIES, [ids, list(range(POOL, POOL - len(ids), -1)), study.pk, POOL]
        )
