"""What must be current before any command runs: tables and translations."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotator.config.home import keep_key
from annotator.config.private_database import private_database
from annotator.domain.errors import Refusal
from annotator.models import Installation
from annotator.models.privacy.encryption import keyed_digest, use_key
from annotator.models.sql import advisory_lock


@contextmanager
def open_database(command: str = "") -> Iterator[None]:
    with nullcontext() if os.environ.get("DATABASE_URL") else private_database():
        try:
            connection.ensure_connection()
        except OperationalError as error:
            raise Refusal(
                "The database cannot be reached. Start it, or check DATABASE_URL: %(why)s",
                why=error,
            ) from None
        if command not in ("migrate", "makemigrations"):
            has_key = _find_key()  # First, since a migration may read what is encrypted.
            if not has_key and command != "restore":
                raise Refusal(
                    "This database was written with another key. Copy secrets.json from the first "
                    "machine to %(path)s, or name it in PATHWAYS_SECRETS.",
                    path=settings.SECRETS_FILE,
                )
            migrate()
            Installation.objects.get_or_create(pk=1, defaults={"key_check": _key_check()})
        yield


def adopt_key(key: bytes) -> None:
    keep_key(key)
    use_key(key)


def _key_check() -> str:
    return keyed_digest("key check").hex()


def _find_key() -> bool:
    """A restore that was cut short leaves the old database beside the backup's key."""
    is_new = Installation._meta.db_table not in connection.introspection.table_names()
    if is_new or not (stored := Installation.objects.values_list("key_check", flat=True).first()):
        return True
    for key in settings.KNOWN_KEYS:
        use_key(key)
        if _key_check() == stored:
            keep_key(key)
            return True
    use_key(settings.KNOWN_KEYS[0])
    return False


def migrate() -> None:
    with advisory_lock("migrations"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        call_command("createcachetable", verbosity=0)


def compile_translations() -> None:
    """Compile into the home: the installed package may be read-only."""
    sources = settings.PACKAGE / "locale"
    with FileLock(settings.HOME / "locale.lock"):
        for source in sources.glob("*/LC_MESSAGES/django.po"):
            compiled = settings.LOCALE_PATHS[0] / source.relative_to(sources).with_suffix(".mo")
            if not compiled.exists() or compiled.stat().st_mtime < source.stat().st_mtime:
                import polib

                compiled.parent.mkdir(parents=True, exist_ok=True)
                polib.pofile(str(source)).save_as_mofile(str(compiled))
