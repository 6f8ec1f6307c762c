from typing import Any

import psycopg
from django.db import connection


def bound_query(statement: str, values: Any) -> list[Any]:
    """For long arrays, which Django's cursor would paste into the statement as text."""
    connection.ensure_connection()
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        cursor.execute(statement, values, binary=True)
        return cursor.fetchall() if cursor.description else []
