from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import batched
from typing import NamedTuple
from uuid import UUID

from django.db import models

from annotator.models.privacy.derived import FromPosts, Redaction
from annotator.models.privacy.freshness import Outdated, fresh_write
from annotator.models.sql import bound_query
from annotator.models.studies.projects import Project
from inference.encoders.embeddings import text_digest


class Embedding(models.Model):
    """A cache that every worker shares, and that erasure can reach."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="embeddings")
    digest = models.BinaryField()
    vector = models.BinaryField()

    from_posts = FromPosts(custom="digest vector", counted_as="embeddings")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_per_text")]

    @classmethod
    def redact(cls, redaction: Redaction) -> int:
        forget = StoredVectors(redaction.project_id).forget
        return sum(map(forget, batched(redaction.texts(), 5000)))


class StoredVectors(NamedTuple):
    project_id: UUID

    def get(self, digests: Sequence[bytes]) -> dict[bytes, bytes]:
        query = "SELECT digest, vector FROM annotator_embedding WHERE project_id = %s AND digest = ANY(%b)"
        return dict(bound_query(query, [self.project_id, list(digests)]))

    def put(self, vectors: dict[bytes, bytes]) -> None:
        digests = sorted(vectors)  # Two workers then wait for each other in one order.
        with suppress(Outdated), fresh_write():
            bound_query(
                "INSERT INTO annotator_embedding (project_id, digest, vector) "
                "SELECT %s, * FROM unnest(%b::bytea[], %b::bytea[]) ON CONFLICT DO NOTHING",
                [self.project_id, digests, [vectors[digest] for digest in digests]],
            )

    def forget(self, texts: Iterable[str]) -> int:
        """Delete the texts' vectors. An adapter's are under the text's digest and then its own."""
        query = r"""
            DELETE FROM annotator_embedding USING unnest(%b::bytea[]) AS text(prefix)
            WHERE project_id = %s AND digest >= prefix AND digest <= prefix || '\xffffffffff'::bytea
            RETURNING 1
        """
        return len(bound_query(query, [list(map(text_digest, texts)), self.project_id]))
