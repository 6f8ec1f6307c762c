"""The answers that agreement may count: each rater's first, as ordinary work."""

from collections import ChainMap
from collections.abc import Collection, Iterator
from datetime import date
from typing import NamedTuple
from uuid import UUID

import orjson
from django.db import connection

from annotator.domain.choices import Choice, carried_units, carry_over
from annotator.domain.pathways.chains import Chains
from annotator.models import Study
from annotator.queries.studies.schemes import key_history

Marks = list[tuple[int, str]]

IS_IMPORTED = "rater.email LIKE '%%@imported.invalid'"
# A later round is left out: by then, raters may have seen the item's final labels.
_FIRST_ANSWERS = f"""
    SELECT seat.item_id, seat.rater_id, answer.scheme_id, answer.created_at::date, answer.seconds,
           seat.is_held_back, {IS_IMPORTED}, seat.shown IS NOT NULL AND NOT seat.is_held_back,
           jsonb_array_length(item.spans),
           json_build_array(
               (SELECT json_agg(json_build_array(unit, key)) FROM annotator_mark
                WHERE annotation_id = answer.id),
               CASE WHEN answer.spans <> item.spans THEN json_build_array(answer.spans, item.spans) END,
               CASE WHEN seat.shown -> 'spans' = item.spans THEN seat.shown -> 'choices' END,
               CASE WHEN seat.shown IS NOT NULL THEN (
                   SELECT (SELECT coalesce(json_agg(json_build_array(unit, key)), '[]')
                           FROM annotator_mark WHERE annotation_id = final.id)
                   FROM annotator_annotation final WHERE id = item.final_id AND spans = item.spans) END,
               CASE WHEN answer.spans = item.spans THEN answer.chains END
           )::text
    FROM annotator_assignment seat
         JOIN annotator_annotation answer ON answer.assignment_id = seat.id AND answer.revision = 1
         JOIN annotator_item item ON item.id = seat.item_id
         JOIN annotator_user rater ON rater.id = seat.rater_id
    WHERE seat.study_id = %s AND seat.purpose = 'work' AND seat.round = 1
      AND (%s OR item.state <> 'open')
"""


class FirstAnswer(NamedTuple):
    item: int
    rater: int
    scheme: UUID
    day: date
    seconds: float | None
    is_held_back: bool
    is_imported: bool
    saw_suggestions: bool
    unit_count: int
    choices: Marks
    unseen: Collection[int]  # Sentences that were cut otherwise when the rater answered.
    suggested: Marks | None  # Shown, or held back.
    final: Marks | None  # Given only beside suggestions.
    chains: Chains | None


def first_answers(study: Study, *, counts_open_items: bool) -> Iterator[FirstAnswer]:
    """Stream them on today's sentences and keys. Call inside a transaction."""
    renamed = dict(ChainMap(*(version.renamed for version in key_history(study).values())))

    def today(marks: Marks) -> Marks:
        return [(unit, new) for unit, key in marks if (new := renamed.get(key, key))]

    with connection.chunked_cursor() as cursor:
        cursor.execute(_FIRST_ANSWERS, [study.pk, counts_open_items])
        while batch := cursor.fetchmany(5000):
            for *head, document in batch:
                marks, moved, suggested, final, chains = orjson.loads(document)
                marks = today(marks or [])
                if moved:
                    marks = list(carry_over({Choice(*mark) for mark in marks}, *moved))
                unseen = carried_units(*moved) if moved else ()
                yield FirstAnswer._make(
                    [
                        *head,
                        marks,
                        unseen,
                        suggested and today(suggested),
                        final and today(final),
                        chains,
                    ]
                )
