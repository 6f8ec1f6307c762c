"""Deleting posts with all that hangs on them, in plain SQL: Django would first load every row."""

from uuid import UUID

from django.db import connection
from django.db.models import QuerySet

from annotator.models import Post

# A timeline outlives the message that stood for it, if its author has another.
_PREPARE = """
    UPDATE annotator_item item SET has_news = true, post_id = coalesce(
        (SELECT min(id) FROM annotator_post
         WHERE author_id = own.author_id AND id NOT IN (TABLE gone_posts)), own.id)
    FROM annotator_study study, annotator_post own
    WHERE study.id = item.study_id AND study.project_id = %(project)s AND study.is_timeline
      AND own.id = item.post_id
      AND own.author_id IN (SELECT author_id FROM annotator_post WHERE id IN (TABLE gone_posts));
    CREATE TEMPORARY TABLE gone AS SELECT id FROM annotator_item WHERE post_id IN (TABLE gone_posts);
    CREATE TEMPORARY TABLE gone_authors AS
    SELECT DISTINCT author_id FROM annotator_post WHERE id IN (TABLE gone_posts);
    ANALYZE gone, gone_authors;
    SELECT count(*) FROM (SELECT FROM annotator_item WHERE id IN (TABLE gone) FOR UPDATE) locked
"""
_OF_ITEMS = "item_id IN (TABLE gone)"
_OF_POSTS = "post_id IN (TABLE gone_posts)"
# Each table, its rows to delete, and what a receipt calls them.
_TABLES = (
    ("mark", f"annotation_id IN (SELECT id FROM annotator_annotation WHERE {_OF_ITEMS})", ""),
    ("annotation", _OF_ITEMS, "annotations"),
    ("summary", _OF_ITEMS, "summaries"),
    ("question", _OF_ITEMS, "questions"),
    *((table, _OF_ITEMS, "") for table in ("assignment", "prediction", "suspect", "gold")),
    ("calibrationround_items", _OF_ITEMS, ""),
    ("item", _OF_POSTS, ""),
    ("flag", _OF_POSTS, "flags"),
    ("quotation", _OF_POSTS, "examples"),
    ("post", "id IN (TABLE gone_posts)", "posts"),
    (
        "author",
        "id IN (TABLE gone_authors) AND NOT EXISTS "
        "(SELECT FROM annotator_post WHERE author_id = annotator_author.id)",
        "authors",
    ),
)


def delete_posts(project_id: UUID, posts: QuerySet[Post]) -> dict[str, int]:
    """Call inside a transaction. Return how many of each thing went."""
    query, values = posts.values("pk").query.sql_with_params()
    removed = {}
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE gone_posts AS {query}; ANALYZE gone_posts", values)
        cursor.execute(_PREPARE, {"project": project_id})
        for table, condition, name in _TABLES:
            cursor.execute(f"DELETE FROM annotator_{table} WHERE {condition}")
            if name:
                removed[name] = cursor.rowcount
        cursor.execute("DROP TABLE gone, gone_posts, gone_authors")
    return removed
