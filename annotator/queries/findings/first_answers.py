"""The answers that agreement may count: each rater's first, given blind, as ordinary work."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple
from uuid import UUID

import orjson
from django.db import connection
from django.db.models import Count, Max

from annotator.domain.choices import Choice, carry_over
from annotator.domain.studies.scheme_changes import current_keys
from annotator.models import Study
from annotator.queries.studies.schemes import key_history

# A later round is left out: by then, raters may have seen the item's final labels.
_FIRST_ANSWERS = """
    SELECT seat.item_id, seat.rater_id, answer.scheme_id, answer.created_at::date, answer.seconds,
           seat.is_held_back, jsonb_array_length(item.spans),
           json_build_array(
               (SELECT json_agg(json_build_array(unit, key)) FROM annotator_mark
                WHERE annotation_id = answer.id),
               CASE WHEN answer.spans <> item.spans THEN json_build_array(answer.spans, item.spans) END,
               CASE WHEN seat.shown -> 'spans' = item.spans THEN seat.shown -> 'choices' END,
               CASE WHEN seat.shown IS NOT NULL THEN (
                   SELECT (SELECT coalesce(json_agg(json_build_array(unit, key)), '[]')
                           FROM annotator_mark WHERE annotation_id = final.id)
                   FROM annotator_annotation final WHERE id = item.final_id AND spans = item.spans) END
           )::text
    FROM annotator_assignment seat
         JOIN annotator_annotation answer ON answer.assignment_id = seat.id AND answer.revision = 1
         JOIN annotator_item item ON item.id = seat.item_id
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
    unit_count: int
    choices: list[tuple[int, str]]
    suggested: list[tuple[int, str]] | None  # Shown, or held back.
    final: list[tuple[int, str]] | None  # Given only beside suggestions.


def first_answers(study: Study, *, counts_open_items: bool) -> Iterator[FirstAnswer]:
    """Stream them on today's sentences and keys. Call inside a transaction."""
    history = key_history(study)
    with connection.chunked_cursor() as cursor:
        cursor.execute(_FIRST_ANSWERS, [study.pk, counts_open_items])
        while batch := cursor.fetchmany(5000):
            for item, rater, scheme, day, seconds, is_held_back, unit_count, document in batch:
                marks, moved, suggested, final = orjson.loads(document)
                marks = marks or []
                if renamed := history[scheme].renamed:
                    marks = [
                        (unit, new) for unit, key in marks for new in current_keys(key, renamed)
                    ]
                if moved:
                    marks = list(carry_over({Choice(*mark) for mark in marks}, *moved))
                yield FirstAnswer(
                    item,
                    rater,
                    scheme,
                    day,
                    seconds,
                    is_held_back,
                    unit_count,
                    marks,
                    suggested,
                    final,
                )


def work_stamp(study: Study) -> str:
    """Changes whenever a recount could give other figures."""
    seats = study.assignments.filter(rater__isnull=False, status="submitted").aggregate(
        n=Count("rater")
    )
    finals = study.items.exclude(final_at=None).aggregate(at=Max("final_at"), n=Count("final_at"))
    latest = finals["at"]
    return f"{seats['n']} {finals['n']} {latest and latest.timestamp()} {study.scheme_id.hex[:8]}"
