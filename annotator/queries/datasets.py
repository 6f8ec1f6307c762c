"""A study's posts with their labels as plain rows, and reading a frozen dataset back."""

import io
from collections.abc import Iterable, Iterator
from compression import zstd
from itertools import batched
from typing import Any
from uuid import UUID

import orjson
from django.db import connection

from annotator.domain.choices import Choice, Span, carry_over, keys_by_unit
from annotator.domain.pathways.chains import Chains, carried_chains
from annotator.domain.privacy.masking import deidentified
from annotator.domain.studies.scheme_changes import current_keys
from annotator.formats.datasets.rows import PostRow, RaterRow
from annotator.formats.timelines import with_messages
from annotator.models import Dataset, Item, Post, Study
from annotator.models.datasets import HeldItems
from annotator.queries.posts.timelines import messages_by_author
from annotator.queries.studies.schemes import key_history

_ANSWER = """json_build_array({0}.scheme_id, {0}.spans, {0}.chains,
    (SELECT json_agg(json_build_array(unit, key)) FROM annotator_mark WHERE annotation_id = {0}.id))"""
# The probes are skipped for items that cannot have answers, which are most in a young study.
_POSTS = f"""
    SELECT item.id, post.external_id, author.pseudonym, post.text, post.language, post.split,
           item.state, item.dispute, item.spans::text,
           CASE WHEN post.conversation IS NOT NULL AND NOT %(is_timeline)s THEN json_build_object(
               'conversation', conversation, 'turn', turn, 'speaker', speaker, 'replies_to', replies_to)::text END,
           CASE WHEN item.final_id IS NOT NULL THEN (
               SELECT json_build_array({_ANSWER.format("final")}, CASE WHEN kind <> 'rating' THEN note END)
               FROM annotator_annotation final WHERE id = item.final_id)::text END,
           (SELECT json_agg(json_build_array(rater_id, status, {_ANSWER.format("answer")}) ORDER BY rater_id)
            FROM annotator_assignment seat LEFT JOIN annotator_annotation answer
                 ON answer.assignment_id = seat.id AND answer.revision = seat.revision
            WHERE seat.item_id = item.id AND purpose = 'work' AND seat.round = item.round
              AND status IN ('submitted', 'skipped'))::text,
           (SELECT json_agg(json_build_array(part, text, chain) ORDER BY chain, part)
            FROM annotator_summary
            WHERE item_id = item.id AND state IN ('signed', 'imported')
              AND (part = '' OR NOT item.needs_summary))::text
    FROM annotator_item item JOIN annotator_post post ON post.id = item.post_id
         LEFT JOIN annotator_author author ON author.id = post.author_id
    WHERE item.study_id = %(study)s AND item.state <> 'screening'
      AND (item.state = 'final' OR NOT %(is_final_only)s)
    ORDER BY item.id
"""


def study_rows(study: Study, *, is_final_only: bool, shows_open_answers: bool) -> Iterator[PostRow]:
    """Stream every screened item. Call inside a transaction."""
    rows = _post_rows(study, is_final_only, shows_open_answers)
    return _as_timelines(rows, is_final_only) if study.is_timeline else rows


def _as_timelines(rows: Iterator[PostRow], is_final_only: bool) -> Iterator[PostRow]:
    """A label covers the messages that its rater saw. Later ones get a row of their own."""
    for batch in batched(rows, 200):
        items = Item.objects.filter(pk__in=[row["item"] for row in batch])
        listed = items.values_list("pk", "post__author", "final__onset", "final__seen_until")
        facts = {pk: rest for pk, *rest in listed}
        by_author = messages_by_author([author for author, *_ in facts.values()])
        for row in batch:
            author, onset, last_seen = facts.get(row["item"], (None, None, None))
            posts = by_author[author]
            seen = [post for post in posts if post.pk <= (last_seen or post.pk)]
            row["id"] = row["author"] or ""
            if seen:
                yield _with_posts(row, seen, onset)
            if len(seen) < len(posts) and not is_final_only:
                unrated = row | {
                    "id": f"{row['id']}-later",
                    "status": "unseen",
                    "reason": "",
                    "unknown": [],
                    "summaries": [],
                    "raters": [],
                    "units": [row["units"][0] | {"labels": []}],
                }
                yield _with_posts(
                    unrated, [post for post in posts if post.pk > (last_seen or 0)], None
                )


def _with_posts(row: PostRow, posts: list[Post], onset: int | None) -> PostRow:
    messages = [
        {
            "post": post.pk,
            "id": post.external_id or f"post-{post.pk}",
            "date": post.written_at and post.written_at.isoformat(),
            "text": post.text,
        }
        for post in posts
    ]
    return with_messages(row, messages, onset)


def _post_rows(study: Study, is_final_only: bool, shows_open_answers: bool) -> Iterator[PostRow]:
    history = key_history(study)

    def carried(
        answer: list[Any] | None, spans: list[Span]
    ) -> tuple[list[list[str]], Chains | None]:
        """An answer's labels and chains, under today's keys and sentence breaks."""
        if not answer or not answer[0]:
            return [[] for _ in spans], None
        scheme, old, chains, marks = answer
        renamed = history[UUID(scheme)].renamed
        choices = {
            Choice(unit, new) for unit, key in marks or [] for new in current_keys(key, renamed)
        }
        return keys_by_unit(carry_over(choices, old, spans), len(spans)), carried_chains(
            chains, old, spans
        )

    def rater_row(rater: int, answer: list[Any], spans: list[Span]) -> RaterRow:
        labels, chains = carried(answer, spans)
        status = "labelled" if answer[0] else "skipped"
        return {"rater": f"rater-{rater}", "status": status, "labels": labels, "chains": chains}

    values: dict[str, Any] = {
        "study": study.pk,
        "is_final_only": is_final_only,
        "is_timeline": study.is_timeline,
    }
    with connection.chunked_cursor() as cursor:
        cursor.execute(_POSTS, values)
        while batch := cursor.fetchmany(2000):
            for item, name, author, text, language, split, state, dispute, *documents in batch:
                spans, turn, settled, seats, summaries = (
                    part and orjson.loads(part) for part in documents
                )
                final, reason = settled or (None, "")
                labels, chains = carried(final, spans)
                is_shown = shows_open_answers or state in ("final", "set_aside")
                row: PostRow = {
                    "item": item,
                    "id": name or f"item-{item}",
                    "author": author,
                    "text": text,
                    "language": language,
                    "split": split,
                    "status": _status(state, dispute, seats or []),
                    "units": [
                        {"start": start, "end": end, "text": text[start:end], "labels": own}
                        for (start, end), own in zip(spans, labels, strict=True)
                    ],
                    "chains": chains,
                    "unknown": history[UUID(final[0])].unknown if final else [],
                    "reason": deidentified(reason) if reason else "",
                    "summaries": [
                        {"part": part, "text": deidentified(summary), "chain": chain}
                        for part, summary, chain in summaries or []
                    ],
                    "raters": [
                        rater_row(rater, answer, spans)
                        for rater, _, answer in (seats if seats and is_shown else [])
                    ],
                }
                yield row | turn if turn else row


def _status(state: str, dispute: str, seats: list) -> str:
    if state == "final":
        return state
    statuses = {seat[1] for seat in seats}
    if state == "set_aside" or dispute == "skipped" or statuses == {"skipped"}:
        return "skipped"
    return "unseen" if state == "open" and not statuses else state


def frozen_rows(dataset: Dataset) -> Iterator[PostRow]:
    with dataset.file.open() as file, zstd.open(file) as packed:
        yield from map(orjson.loads, io.BufferedReader(packed, 2**20))


def ranges_of(numbers: Iterable[int]) -> list[list[int]]:
    """Ascending numbers as [first, last] of each unbroken run."""
    ranges: list[list[int]] = []
    for number in numbers:
        if ranges and number <= ranges[-1][1] + 1:
            ranges[-1][1] = number
        else:
            ranges.append([number, number])
    return ranges


def item_ranges_of(dataset: Dataset) -> list[list[int]]:
    """The items that it was frozen with. An early release did not list them."""
    listed = HeldItems.objects.filter(dataset=dataset).first()
    return listed.ranges if listed else ranges_of(row["item"] for row in frozen_rows(dataset))


def dataset_difference(old: Dataset, new: Dataset) -> dict[str, int]:
    """Both files are in item order, so one pass compares them."""
    counts = dict.fromkeys(("added", "removed", "relabelled", "unchanged"), 0)
    earlier = frozen_rows(old)
    before = next(earlier, None)
    for row in frozen_rows(new):
        while before and before["item"] < row["item"]:
            counts["removed"] += 1
            before = next(earlier, None)
        if not before or before["item"] != row["item"]:
            counts["added"] += 1
            continue
        is_same = all(before.get(name) == row.get(name) for name in ("units", "status", "chains"))
        counts["unchanged" if is_same else "relabelled"] += 1
        before = next(earlier, None)
    counts["removed"] += bool(before) + sum(1 for _ in earlier)
    return counts
