"""A project's calls at once, counted across all workers."""

from contextlib import suppress
from uuid import UUID

from django.db import DatabaseError, connection

_TAKE = """
    SELECT line FROM unnest(%s::int[]) line WHERE pg_try_advisory_lock(hashtext(%s), line) LIMIT 1
"""
_ANY_TAKEN = """
    SELECT FROM pg_locks WHERE locktype = 'advisory' AND classid = hashtext(%s)::oid AND objsubid = 2
"""


class Lines:
    """Each line is an advisory lock, so a worker that dies lets go of its own."""

    def __init__(self, project_id: UUID) -> None:
        self._name = f"calls of {project_id}"
        self._held: set[int] = set()

    def take(self, most: int) -> int | None:
        with connection.cursor() as cursor:
            # A session is always given a lock that it holds already.
            cursor.execute(_TAKE, [sorted(set(range(most)) - self._held), self._name])
            taken = cursor.fetchone()
        self._held.update(taken or ())
        return taken and taken[0]

    def are_in_use(self) -> bool:
        with connection.cursor() as cursor:
            cursor.execute(_ANY_TAKEN, [self._name])
            return bool(cursor.rowcount)

    def free(self, line: int) -> None:
        self._held.remove(line)
        # A lost connection has let go already.
        with suppress(DatabaseError), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(hashtext(%s), %s)", [self._name, line])

    def free_all(self) -> None:
        for line in list(self._held):
            self.free(line)
