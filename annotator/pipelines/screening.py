"""Masking posts, cutting them into sentences and opening their items, in queue order."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import orjson
import psycopg
from django.db import connection, transaction
from django.db.models import F, Max

from annotator.actions.settling import compare
from annotator.actions.suggestions import request_suggestions
from annotator.domain.languages import language_of
from annotator.domain.masking import deidentified
from annotator.domain.sentences import sentence_spans
from annotator.models import Assignment, Item, Study
from annotator.models.encryption import decrypt
from annotator.pipelines.running import Run, Watcher
from annotator.queries.answers import latest_answers_by_item

FIRST_BATCH = 50  # Small, so that labelling starts at once.
BATCH = 1000

_NEXT_BATCH = """
    SELECT item.id, item.spans::text, item.final_id, post.id, post.text, post.language,
           CASE WHEN post.text = '' THEN post.original END,
           EXISTS (SELECT FROM annotator_assignment WHERE item_id = item.id OFFSET 0)
    FROM (SELECT * FROM annotator_item WHERE study_id = %s AND state = 'screening'
          ORDER BY id LIMIT %s FOR NO KEY UPDATE) item,
         LATERAL (SELECT * FROM annotator_post WHERE id = item.post_id OFFSET 0) post
    ORDER BY item.id
"""
_STORE_POSTS = """
    UPDATE annotator_post SET text = new.text, language = new.language
    FROM unnest(%(ids)b::bigint[], %(texts)b::text[], %(languages)b::text[]) new(id, text, language)
    WHERE annotator_post.id = new.id AND annotator_post.id = ANY(%(ids)b::bigint[])
"""
_STORE_ITEMS = """
    UPDATE annotator_item SET spans = new.spans::jsonb,
        state = CASE WHEN final_id IS NULL THEN 'open' ELSE 'final' END,
        final_at = CASE WHEN final_id IS NOT NULL THEN clock_timestamp() END
    FROM unnest(%(ids)b::bigint[], %(spans)b::text[]) new(id, spans)
    WHERE annotator_item.id = new.id AND annotator_item.id = ANY(%(ids)b::bigint[])
"""
_OPEN_FIRST_SEATS = """
    INSERT INTO annotator_assignment (item_id, study_id, priority)
    SELECT id, study_id, priority FROM annotator_item WHERE id = ANY(%b::bigint[]) ORDER BY id
"""


def screen(run: Run) -> dict[str, Any]:
    return {"screened": screen_study(run.study, run.progress, run.writing)}


def screen_study(
    study: Study,
    progress: Watcher | None = None,
    writing: Callable[[], AbstractContextManager[Any]] = transaction.atomic,
) -> int:
    """Screen all that waits. Commands call this for what they need; a worker may do so at once."""
    waiting = study.items.filter(state=Item.State.SCREENING)
    total, done = waiting.count(), 0
    while total and waiting.exists():
        with writing():
            count, has_open_items = _screen_batch(study, BATCH if done else FIRST_BATCH)
            if has_open_items:
                request_suggestions(study)
        done += count
        if progress:
            progress(done, max(total, done))
    if done > BATCH:
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE annotator_item, annotator_assignment")
    return done


def _screen_batch(study: Study, size: int) -> tuple[int, bool]:
    posts: dict[str, list[Any]] = {"ids": [], "texts": [], "languages": []}
    items: dict[str, list[Any]] = {"ids": [], "spans": []}
    untouched: list[int] = []
    rated: list[int] = []
    by_sentence = study.tree.level == "sentence"
    with connection.cursor() as cursor:
        cursor.execute(_NEXT_BATCH, [study.pk, size])
        for item_id, spans, final_id, post_id, text, language, original, has_seats in cursor:
            if original is not None:
                text = deidentified(decrypt(original))
                posts["ids"].append(post_id)
                posts["texts"].append(text)
                posts["languages"].append(language or language_of(text))
            if spans == "[]":
                found = sentence_spans(text) if by_sentence else [(0, len(text))]
                spans = orjson.dumps(found).decode()
            items["ids"].append(item_id)
            items["spans"].append(spans)
            if final_id is None:
                (rated if has_seats else untouched).append(item_id)
    # Django's cursor would paste these long arrays into the statement as text.
    with psycopg.Cursor(connection.connection) as bound, connection.wrap_database_errors:
        bound.execute(_STORE_POSTS, posts)
        bound.execute(_STORE_ITEMS, items)
        bound.execute(_OPEN_FIRST_SEATS, [untouched])
    _resume(rated, study)
    return len(items["ids"]), bool(untouched or rated)


def _resume(item_ids: list[int], study: Study) -> None:
    """Carry on from the raters' answers that were imported with the items."""
    answers, wanted = latest_answers_by_item(item_ids), study.raters_per_item
    seats = Assignment.objects.filter(item__in=item_ids, purpose="work", round=F("item__round"))
    seats = seats.exclude(status__in=["skipped", "withdrawn"])
    taken = dict(seats.values_list("item").annotate(Max("number")))
    compared, next_seats = [], []
    for item in Item.objects.filter(pk__in=item_ids):
        number = taken.get(item.pk, 0) + 1
        if len(answers[item.pk]) >= wanted:
            compare(item, answers[item.pk])
            compared.append(item)
        elif number <= wanted:
            next_seats.append(
                Assignment(
                    item=item, study=study, round=item.round, number=number, seat_count=wanted
                )
            )
    # An upsert, which is many times quicker than bulk_update.
    fields = ["state", "dispute", "final", "final_at", "needs_summary"]
    Item.objects.bulk_create(
        compared, update_conflicts=True, unique_fields=["id"], update_fields=fields
    )
    Assignment.objects.bulk_create(next_seats)
