"""No stale write: work that read posts before a mask or an erasure is done again, not stored.

A project counts its redactions. Work notes the count before it reads, and compares it when it writes.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import NamedTuple
from uuid import UUID

from django.db import connection, transaction
from django.db.models import F

from annotator.models.studies.projects import Project
from annotator.models.studies.studies import cached_tree

REDACTION_LOCK = 7_000_005


class Outdated(BaseException):
    """It passes every `except Exception` on its way to `afresh`, since nothing has failed."""


class _Reading(NamedTuple):
    project_id: UUID
    redactions: int | None


_reading: ContextVar[_Reading | None] = ContextVar("reading", default=None)


def _now(project_id: UUID) -> _Reading:
    counts = Project.objects.filter(pk=project_id).values_list("redactions", flat=True)
    return _Reading(project_id, counts.first())


def _lock(function: str, project_id: UUID) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT {function}(%s, hashtext(%s::text))", [REDACTION_LOCK, str(project_id)]
        )


def afresh[Result](project_id: UUID, work: Callable[[], Result]) -> Result:
    """Repeat work, which reads its posts itself, until none of its writes is outdated."""
    while True:
        reading = _now(project_id)
        cached_tree.cache_clear()  # A guide's examples are quoted from posts.
        with _reading.set(reading), suppress(Outdated):
            return work()


def require_fresh() -> None:
    """Call before text that was read earlier leaves the process."""
    if (reading := _reading.get()) and reading != _now(reading.project_id):
        raise Outdated


@contextmanager
def fresh_write(unless: Callable[[], bool] = bool) -> Iterator[None]:
    """A transaction that no redaction precedes or overlaps. Enter it before locking any row.

    `unless` may excuse the redactions so far, by finding that they touched nothing that was read.
    """
    with transaction.atomic():
        if reading := _reading.get():
            _lock("pg_advisory_xact_lock_shared", reading.project_id)
            if reading != _now(reading.project_id) and not unless():
                raise Outdated
        yield


def lock_for_redaction(project_id: UUID) -> None:
    """Wait for the writes under way, and for an import. Call before locking any row."""
    project = Project.objects.select_for_update(no_key=True)
    with transaction.atomic():  # An import can take minutes: wait without holding screening up.
        project.get(pk=project_id)
        transaction.set_rollback(True)
    _lock("pg_advisory_xact_lock", project_id)
    project.get(pk=project_id)


def count_redaction(project_id: UUID) -> None:
    """It outdates the work in flight, and makes frozen datasets due for reissue."""
    Project.objects.filter(pk=project_id).update(redactions=F("redactions") + 1)
