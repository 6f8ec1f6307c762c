"""What an import shows of its file. Every word of it is masked, and none was erased."""

from collections.abc import Callable

import orjson
from django.db import connection

from annotator.domain.studies.schemes import SchemeTree
from annotator.formats.posts.records import Found
from annotator.models.posts.imports import Findings, PreviewedPost
from annotator.models.privacy.encryption import decrypt
from inference.sentences import sentence_spans

PREVIEWED_POSTS = 5
MOST_COLUMNS = 200
MOST_NAMED_FILES = 10

_FIRST_NEW_POSTS = """
    SELECT original, speaker, spans, answers FROM staged
    WHERE line IN (SELECT line FROM fresh ORDER BY line LIMIT %s) ORDER BY line
"""


def findings_of(found: Found, heading_of: Callable[[str], str]) -> Findings:
    """A file with no header has a post for its headings, so a doubtful one goes by its number."""
    headings = {column: heading_of(column) for column in found.columns[:MOST_COLUMNS]}
    names = {
        column: column if heading == column and column.isidentifier() else f"#{number}"
        for number, (column, heading) in enumerate(headings.items(), 1)
    }
    passed_over = [name.rpartition("/")[2] for name in found.passed_over[:MOST_NAMED_FILES]]
    return Findings(
        format=found.format,
        encoding=found.encoding,
        columns=[(names[column], heading) for column, heading in headings.items()],
        roles={
            role: [names[one] for one in some if one in names] for role, some in found.roles.items()
        },
        binary_columns=[names[column] for column in found.binary_columns if column in names],
        unread_labels=[*map(heading_of, found.unread_labels), *found.gold_files[:MOST_NAMED_FILES]],
        unread_answers=found.unread_answers,
        passed_over=passed_over + ["…"] * (len(found.passed_over) > MOST_NAMED_FILES),
    )


def previewed_posts(tree: SchemeTree, mask: Callable[[str], str]) -> list[PreviewedPost]:
    """The first new posts that were staged."""
    with connection.cursor() as cursor:
        cursor.execute(_FIRST_NEW_POSTS, [PREVIEWED_POSTS])
        rows = cursor.fetchall()
    posts = []
    for original, speaker, spans, answers in rows:
        text = mask(decrypt(original))
        cuts = sentence_spans(text) if tree.level == "sentence" else [(0, len(text))]
        sentences = [
            text[start:end] for start, end in (orjson.loads(spans) if spans else cuts)[:30]
        ]
        keys = {key for answer in orjson.loads(answers or "[]") for _, key in answer["choices"]}
        posts.append(PreviewedPost(speaker=speaker, sentences=sentences, labels=sorted(keys)))
    return posts
