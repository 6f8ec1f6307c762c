"""The columns that came with the posts. Posts hold a digest of each value, and the value sealed."""

from typing import NamedTuple

import orjson
from django.db import connection
from django.db.models import Func, Min, TextField, Value

from annotator.models import Post, Project
from annotator.models.privacy.encryption import decrypt

# A file's posts have the same columns, so the first of each import stand for the rest.
_COLUMNS = """
    SELECT name, count(DISTINCT digest), count(*)
    FROM annotator_import batch JOIN annotator_study study ON study.id = study_id,
         LATERAL (SELECT extra FROM annotator_post
                  WHERE id BETWEEN first_post_id AND last_post_id AND project_id = study.project_id
                  ORDER BY id LIMIT 2000) post,
         jsonb_each_text(extra) cell(name, digest)
    WHERE study.project_id = %s GROUP BY name ORDER BY 2, name
"""


class Column(NamedTuple):
    name: str
    values: int  # How many differ, among the first posts of each import.
    posts: int


def imported_columns(project: Project) -> list[Column]:
    with connection.cursor() as cursor:
        cursor.execute(_COLUMNS, [project.pk])
        return [Column(*row) for row in cursor]


def digest_in(column: str, field: str = "extra") -> Func:
    """Not a key lookup, which would take a column called "1" for a list's index."""
    return Func(field, Value(column), function="jsonb_extract_path_text", output_field=TextField())


def values_by_digest(project: Project, column: str) -> dict[str, str]:
    """Unseal each value of the column, from one post that has it."""
    posts = project.posts.annotate(digest=digest_in(column)).exclude(original_extra=None)
    firsts = posts.values("digest").annotate(first=Min("pk")).values("first")
    sealed = Post.objects.filter(pk__in=firsts).values_list("extra", "original_extra")
    return {
        digests[column]: str(orjson.loads(decrypt(cells))[column]).strip()
        for digests, cells in sealed.iterator()
        if cells and column in digests
    }


def variable_names(project: Project) -> list[str]:
    return list(project.variables.values_list("name", flat=True))
