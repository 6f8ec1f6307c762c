"""What must be current before any command runs: tables and translations."""

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

MIGRATION_LOCK = 7_000_001


def migrate() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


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
