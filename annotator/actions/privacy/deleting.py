"""Deleting posts with all that hangs on them, in plain SQL: Django would first load every row."""

from collections import Counter
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import CASCADE, SET_NULL, Model, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete
from django.db.models.expressions import RawSQL

from annotator.actions.privacy.following import begin_redaction
from annotator.models import Post
from annotator.models.privacy.derived import declarations

# A timeline outlives the message that stood for it, if its author has another.
_KEEP_TIMELINES = """
    UPDATE annotator_item item SET has_news = true, post_id = coalesce(
        (SELECT min(id) FROM annotator_post
         WHERE author_id = own.author_id AND id NOT IN (TABLE {gone})), own.id)
    FROM annotator_study study, annotator_post own
    WHERE study.id = item.study_id AND study.project_id = %s AND study.is_timeline
      AND own.id = item.post_id
      AND own.author_id IN (SELECT author_id FROM annotator_post WHERE id IN (TABLE {gone}))
"""
_KEEP_NUMBERS = """
    INSERT INTO annotator_eraseditem (id, study_id, post_id)
    SELECT id, study_id, post_id FROM annotator_item WHERE post_id IN (TABLE {gone})
"""


def delete_posts(
    project_id: UUID, posts: QuerySet[Post], *, is_erasure: bool = True
) -> dict[str, int]:
    """Call under `lock_for_redaction`. Return how many of each thing went."""
    with connection.cursor() as cursor:
        deletion = _Deletion(cursor)
        gone = deletion.held(posts)
        posts = Post.objects.filter(pk__in=_listed(gone))
        _, removed = begin_redaction(project_id, posts, is_erasure=is_erasure)
        holders = [
            (
                model,
                path,
                deletion.held(model._base_manager.filter(**{f"{path}__in": posts}).distinct()),
            )
            for model, declared in declarations().items()
            if (path := declared.ends_with)
        ]
        cursor.execute(_KEEP_TIMELINES.format(gone=gone), [project_id])
        cursor.execute(_KEEP_NUMBERS.format(gone=gone))
        deletion.delete(Post, "id", gone)
        for model, path, table in holders:
            emptied = model._base_manager.filter(pk__in=_listed(table), **{path: None})
            deletion.delete(model, model._meta.pk.column, deletion.held(emptied))
        deletion.finish()
    for model, declared in declarations().items():
        removed[declared.counted_as] += deletion.counts[model]
    return {name: count for name, count in removed.items() if name}


def _listed(table: str) -> RawSQL:
    return RawSQL(f"TABLE {table}", ())


class _Deletion:
    """Parents go before their children, since foreign keys are checked only at the commit."""

    def __init__(self, cursor: Any) -> None:
        self.counts: Counter[type[Model]] = Counter()
        self._cursor = cursor
        self._tables: list[str] = []
        self._loose_ends: list[tuple[Any, str]] = []

    def held(self, rows: QuerySet[Any]) -> str:
        """Keep these rows' keys in a temporary table, and return its name."""
        return self._hold(*rows.order_by().values("pk").query.sql_with_params())[0]

    def _hold(self, query: str, values: Any = None) -> tuple[str, int]:
        self._tables.append(table := f"gone_{len(self._tables)}")
        self._cursor.execute(f"CREATE TEMPORARY TABLE {table} AS {query}", values)
        if count := self._cursor.rowcount:
            self._cursor.execute(f"ANALYZE {table}")
        return table, count

    def delete(self, model: type[Model], column: str | None, keys: str) -> None:
        meta = model._meta
        statement = f'DELETE FROM "{meta.db_table}" WHERE "{column}" IN (TABLE {keys})'
        links: list[Any] = list(get_candidate_relations_to_delete(meta))
        if not links:
            self._cursor.execute(statement)
            self.counts[model] += self._cursor.rowcount
            return
        gone, count = self._hold(
            f'WITH gone AS ({statement} RETURNING "{meta.pk.column}") TABLE gone'
        )
        self.counts[model] += count
        for link in links if count else ():
            if link.on_delete is CASCADE:
                self.delete(link.related_model, link.field.column, gone)
            elif link.on_delete is SET_NULL:
                self._loose_ends.append((link, gone))

    def finish(self) -> None:
        for link, gone in self._loose_ends:
            name = link.field.name
            rows = link.related_model._base_manager.filter(**{f"{name}__in": _listed(gone)})
            rows.update(**{name: None})
        self._cursor.execute(f"DROP TABLE {', '.join(self._tables)}")
