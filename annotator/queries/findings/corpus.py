"""Reading a study's posts for its findings, and finding the posts behind a figure."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any
from uuid import UUID

import orjson
from django.conf import settings
from django.db import connection, transaction
from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL

from annotator.domain.choices import lineage
from annotator.domain.findings.corpus import Corpus, Entry, Labelled
from annotator.domain.findings.results import Comparison, Group
from annotator.models import Item, Study
from annotator.queries.findings.variables import digest_in
from annotator.queries.studies.schemes import key_history

_ENTRIES = """
    SELECT item.id, coalesce('a' || post.author_id, 'c' || conversation, 'p' || post.id),
           (written_at AT TIME ZONE %(zone)s)::date, language,
           ARRAY(SELECT extra ->> name FROM unnest(%(columns)s::text[]) name), final.scheme_id,
           (SELECT json_agg(json_build_array(unit, key) ORDER BY unit, key) FROM annotator_mark
            WHERE annotation_id = final.id)::text,
           final.chains::text
    FROM annotator_item item JOIN annotator_post post ON post.id = post_id
         LEFT JOIN annotator_annotation final ON final.id = final_id AND state = 'final'
    WHERE study_id = %(study)s AND state = ANY(%(states)s) ORDER BY item.id
"""
_HAS_BOTH = """
    EXISTS (SELECT FROM annotator_annotation final
                 JOIN annotator_mark one ON one.annotation_id = final.id
                 JOIN annotator_mark other ON other.annotation_id = final.id
            WHERE final.id = annotator_item.final_id AND one.key = ANY(%s) AND other.key = ANY(%s)
              AND (final.chains IS NULL
                   OR final.chains @> jsonb_build_array(jsonb_build_array(one.unit, other.unit))))
"""
OUTSIDE_THE_CORPUS = (Item.State.CONTEXT, Item.State.SET_ASIDE)


def read_corpus(study: Study, columns: Sequence[str], *, is_final_only: bool) -> Corpus:
    states = [state for state in Item.State.values if state not in OUTSIDE_THE_CORPUS]
    with transaction.atomic():
        entries = list(_entries(study, columns, ["final"] if is_final_only else states))
    return Corpus(study.tree.keys, columns, entries)


def _entries(study: Study, columns: Sequence[str], states: list[str]) -> Iterator[Entry]:
    history = key_history(study)

    @cache  # Many posts have the same labels.
    def labelled(scheme: UUID, marks: str | None, chains: str | None) -> Labelled:
        renamed, unknown = history[scheme]
        placed = [
            (unit, above)
            for unit, key in orjson.loads(marks or "[]")
            for above in lineage(renamed.get(key, key))
            if above
        ]
        stories = orjson.loads(chains or "null")
        return Labelled(
            frozenset(key for _, key in placed),
            unknown,
            stories and [frozenset(key for unit, key in placed if unit in one) for one in stories],
        )

    values: dict[str, Any] = {
        "study": study.pk,
        "columns": list(columns),
        "states": states,
        "zone": settings.TIME_ZONE,
    }
    with connection.chunked_cursor() as cursor:
        cursor.execute(_ENTRIES, values)
        while batch := cursor.fetchmany(5000):
            for item, writer, day, language, cells, scheme, marks, chains in batch:
                yield Entry(
                    item, writer, day, language, cells, scheme and labelled(scheme, marks, chains)
                )


def having_labels(study: Study, items: QuerySet[Item], key: str, other: str = "") -> QuerySet[Item]:
    """Final items with a label, or with two in one chain. Keys merged into them count too."""
    today = {key: key for key in study.tree.keys}
    for version in key_history(study).values():
        today |= version.renamed
    stored = [
        [old for old, new in today.items() if wanted in lineage(new)]
        for wanted in (key, other or key)
    ]
    return items.filter(RawSQL(_HAS_BOTH, stored, BooleanField()), state=Item.State.FINAL)


def in_group(items: QuerySet[Item], comparison: Comparison, group: Group) -> QuerySet[Item]:
    if comparison["kind"] == "time":
        return items.filter(post__written_at__date__range=group["members"])
    if comparison["kind"] == "language":
        return items.filter(post__language__in=group["members"])
    cell = digest_in(comparison["name"], "post__extra")
    return items.alias(cell=cell).filter(cell__in=group["members"])
