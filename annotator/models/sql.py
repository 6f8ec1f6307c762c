from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from django.db import DatabaseError, connection


def bound_query(statement: str, values: Any) -> list[Any]:
    """For long arrays, which Django's cursor would paste into the statement as text."""
    connection.ensure_connection()
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        cursor.execute(statement, values, binary=True)
        return cursor.fetchall() if cursor.description else []


@contextmanager
def advisory_lock(name: str) -> Iterator[None]:
    """Take turns with every other process, across any number of transactions."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [name])
        try:
            yield
        finally:
            with suppress(DatabaseError):  # A lost connection has let go already.
                cursor.execute("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", [name])
