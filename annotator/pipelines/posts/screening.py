"""Scoring posts' risk, masking them and opening their items, in queue order.

The models run outside any transaction, and each write checks that it is still needed. So a
worker and a command can screen one study at once, and an import never waits for either.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TypedDict

import orjson
from django.db import connection
from django.db.models import F, Max, QuerySet

from annotator.actions.labelling.settling import compare
from annotator.actions.learning.suggestions import request_suggestions
from annotator.actions.posts.conversations import leave_as_context
from annotator.actions.posts.screening import TO_SCREEN, request_screening
from annotator.actions.triage.timelines import send_back_outdated
from annotator.domain.posts.languages import language_of
from annotator.models import Assignment, Item, Job, Post, Prediction, Study
from annotator.models.privacy.encryption import decrypt
from annotator.models.privacy.freshness import afresh, fresh_write
from annotator.models.sql import bound_query
from annotator.pipelines.explaining import NoEncoder
from annotator.pipelines.operations.running import Run, Watcher
from annotator.pipelines.privacy.masking import masked_posts
from annotator.pipelines.triage.scoring import flag_phrases, originals, score_risk
from annotator.pipelines.triage.timelines import follow_timelines
from annotator.queries.labelling.answers import latest_answers_by_item
from inference.sentences import sentence_spans

FIRST_BATCH = 16  # Small, so that labelling starts at once.
SCORED_BATCH = 64
BATCH = 500
TIMELINE_BATCH = 8
FEWEST_FOR_STATISTICS = 1000

_STORE_POSTS = """
    UPDATE annotator_post SET text = new.text, language = new.language
    FROM unnest(%(ids)b::bigint[], %(texts)b::text[], %(languages)b::text[]) new(id, text, language)
    WHERE annotator_post.id = new.id AND annotator_post.id = ANY(ARRAY(
        SELECT id FROM annotator_post WHERE id = ANY(%(ids)b::bigint[]) AND text = ''
        ORDER BY id FOR NO KEY UPDATE))
"""
_LOCK_ITEMS = """
    SELECT item.id, item.state = 'screening', item.spans::text, item.final_id, post.text,
           EXISTS (SELECT FROM annotator_assignment WHERE item_id = item.id OFFSET 0)
    FROM (SELECT * FROM annotator_item WHERE id = ANY(%b::bigint[]) ORDER BY id FOR NO KEY UPDATE) item,
         LATERAL (SELECT text FROM annotator_post WHERE id = item.post_id OFFSET 0) post
    WHERE (item.state = 'screening' OR item.has_news) AND post.text <> ''
"""
_STORE_ITEMS = """
    UPDATE annotator_item item SET spans = new.spans::jsonb, is_urgent = false,
        has_news = %(is_timeline)s AND EXISTS (
            SELECT FROM annotator_post own JOIN annotator_post message USING (author_id)
            WHERE own.id = item.post_id AND message.text = ''),
        state = CASE WHEN state <> 'screening' THEN state WHEN final_id IS NULL THEN 'open' ELSE 'final' END,
        final_at = coalesce(final_at, CASE WHEN final_id IS NOT NULL THEN clock_timestamp() END)
    FROM unnest(%(ids)b::bigint[], %(spans)b::text[]) new(id, spans)
    WHERE item.id = new.id AND item.id = ANY(%(ids)b::bigint[])
"""
_OPEN_FIRST_SEATS = """
    INSERT INTO annotator_assignment (item_id, study_id, priority)
    SELECT id, study_id, priority FROM annotator_item WHERE id = ANY(%b::bigint[]) ORDER BY id
"""


class Screened(TypedDict):
    screened: int


def screen(run: Run) -> Screened:
    """Beside a job that is on the backlog already, this one takes only what is urgent."""
    study, done = run.study, 0
    waiting = study.items.filter(TO_SCREEN)
    earlier = study.jobs.filter(
        kind=run.job.kind, state=Job.State.RUNNING, started_at__lt=run.job.started_at
    )
    if earlier.exists():
        waiting = waiting.filter(is_urgent=True)
    total = waiting.count()
    while ids := _next_ids(study, waiting, SCORED_BATCH if done else FIRST_BATCH):
        run.progress(done, max(total, done + len(ids)))
        # First, since masking refuses where it has no name recogniser.
        _score(study, _posts_shown(study, Item.objects.filter(pk__in=ids)))
        afresh(study.project_id, partial(_prepare, study, ids))
        if study.is_timeline:
            with suppress(NoEncoder):
                follow_timelines(run, list(study.items.filter(pk__in=ids).select_related("post")))
        done += len(ids)
        if run.is_holding_others_up() and waiting.exists():
            request_screening(study)
            break
    _refresh_statistics(done)
    return {"screened": done}


def screen_study(study: Study, progress: Watcher | None = None) -> int:
    """What an export or training needs. Phrases raise flags now; a worker scores risk later."""
    waiting = study.items.filter(TO_SCREEN)
    total, done = waiting.count(), 0
    while ids := _next_ids(study, waiting, BATCH):
        if study.is_timeline:  # A label must not pass for final if new messages would reopen it.
            _score(study, _posts_shown(study, waiting.filter(pk__in=ids, has_news=True)))
        posts = _posts_shown(study, Item.objects.filter(pk__in=ids))
        flag_phrases(originals(posts.filter(risk=None, text="")))
        afresh(study.project_id, partial(_prepare, study, ids))
        done += len(ids)
        if progress:
            progress(done, max(total, done))
    _refresh_statistics(done)
    return done


def _next_ids(study: Study, waiting: QuerySet[Item], size: int) -> list[int]:
    ids = waiting.order_by("-is_urgent", "pk").values_list("pk", flat=True)
    return list(ids[: TIMELINE_BATCH if study.is_timeline else size])


def _refresh_statistics(screened: int) -> None:
    if screened > FEWEST_FOR_STATISTICS:
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE annotator_item, annotator_assignment")


def _posts_shown(study: Study, items: QuerySet[Item]) -> QuerySet[Post]:
    if study.is_timeline:
        return Post.objects.filter(author__in=items.values("post__author"))
    return Post.objects.filter(pk__in=items.values("post"))


def _score(study: Study, posts: QuerySet[Post]) -> None:
    texts = originals(posts.filter(risk=None))
    try:
        score_risk(study.project, texts)
    except NoEncoder:  # They stay visibly unscored, and labelling goes on.
        flag_phrases(texts)


def _prepare(study: Study, item_ids: Sequence[int]) -> None:
    shown = _posts_shown(study, Item.objects.filter(pk__in=item_ids))
    posts = list(shown.filter(text="").only("original", "language", "author"))
    texts = [decrypt(post.original) for post in posts]
    languages = [
        post.language or language_of(text) for post, text in zip(posts, texts, strict=True)
    ]
    masked = masked_posts(study.project_id, posts, texts, languages)
    ids = [post.pk for post in posts]
    with fresh_write():
        bound_query(_STORE_POSTS, {"ids": ids, "texts": masked, "languages": languages})
    _open_items(study, item_ids)


@fresh_write()
def _open_items(study: Study, item_ids: Sequence[int]) -> None:
    ids, cuts = [], []
    untouched: list[int] = []
    rated: list[int] = []
    for pk, is_new, spans, final_id, text, has_seats in bound_query(_LOCK_ITEMS, [item_ids]):
        if spans == "[]" or study.is_timeline:
            found = sentence_spans(text) if study.tree.level == "sentence" else [(0, len(text))]
            spans = orjson.dumps(found).decode()
        ids.append(pk)
        cuts.append(spans)
        if is_new and final_id is None:
            (rated if has_seats else untouched).append(pk)
    bound_query(_STORE_ITEMS, {"ids": ids, "spans": cuts, "is_timeline": study.is_timeline})
    bound_query(_OPEN_FIRST_SEATS, [untouched])
    _resume(rated, study)
    leave_as_context(study, ids)
    if study.is_timeline:
        Prediction.objects.filter(item__in=ids).update(source="")
        send_back_outdated(Item.objects.filter(pk__in=ids))  # An imported label is final only now.
    if untouched or rated or study.is_timeline:
        request_suggestions(study)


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
