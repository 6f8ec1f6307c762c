"""One encrypted archive of the database and the stored files, and putting it back.

Tables are copied in PostgreSQL's text format, with the names of the migrations that shaped them.
A later release rebuilds those very tables, fills them and migrates, on any PostgreSQL.
"""

import json
import os
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from compression import zstd
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypedDict

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from psycopg.sql import SQL, Identifier

from annotator.actions.operations.files import listed_files
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.formats.sealed import PIECE, Broken, seal, unsealed
from annotator.models import Backup
from annotator.models.operations.files import FILES_LOCK, StoredFile, scratch
from annotator.pipelines.operations.running import Watcher

FORMAT = 1
MANIFEST = "manifest"
KEPT_APPS = ("annotator_", "account_", "mfa_", "socialaccount_")
LEFT_OUT = {"annotator_embedding", "annotator_worker"}  # Both come back by themselves.
OTHER_TABLES = ("auth_", "django_", "kombu_", "pathways_")


class Manifest(TypedDict):
    format: int
    created_at: str
    sequences: dict[str, int]
    migrations: list[tuple[str, str]]
    tables: dict[str, list[str]]
    files: list[str]


def write_backup(path: Path, name: str, progress: Watcher) -> dict[str, int]:
    """People can work meanwhile: one snapshot is read, and no file is removed until it ends."""
    started, key = timezone.now(), settings.ENCRYPTION_KEY
    with connection.cursor() as cursor, zipfile.ZipFile(path, "w") as archive:

        def add(member: str, chunks: Iterable[bytes]) -> None:
            with archive.open(member, "w", force_zip64=True) as target:
                seal(chunks, target, key, member)

        cursor.execute("SELECT pg_advisory_lock_shared(%s)", [FILES_LOCK])  # Before the snapshot.
        try:
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                tables, listed = _columns(cursor), listed_files()
                files = [file for file in StoredFile("").within() if file.listed_as in listed]
                for done, (table, columns) in enumerate(tables.items()):
                    progress(done, len(tables) + len(files))
                    with cursor.copy(_copy(table, columns, "TO STDOUT")) as rows:
                        add(f"tables/{table}", _packed(rows))
                for done, file in enumerate(files):
                    progress(len(tables) + done, len(tables) + len(files))
                    with file.open() as content:
                        add(f"files/{done}", iter(partial(content.read, PIECE), b""))
                cursor.execute(
                    "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema() AND last_value IS NOT NULL"
                )
                manifest: Manifest = {
                    "format": FORMAT,
                    "created_at": started.isoformat(),
                    "sequences": {
                        name: last for name, last in cursor if name.startswith(KEPT_APPS)
                    },
                    "migrations": sorted(MigrationRecorder(connection).applied_migrations()),
                    "tables": tables,
                    "files": [file.name for file in files],
                }
                add(MANIFEST, [json.dumps(manifest).encode()])
        finally:
            cursor.execute("SELECT pg_advisory_unlock_shared(%s)", [FILES_LOCK])
    with path.open("rb") as written:
        os.fsync(written.fileno())
    with transaction.atomic():
        backup = Backup.objects.create(
            name=name[-255:], size=path.stat().st_size, created_at=started
        )
        record("backup.made", backup, actor=None, project_id=None)
    return {"bytes": backup.size, "files": len(files)}


def _columns(cursor: Any) -> dict[str, list[str]]:
    return {
        table: [
            column.name for column in connection.introspection.get_table_description(cursor, table)
        ]
        for table in connection.introspection.table_names(cursor)
        if table.startswith(KEPT_APPS) and table not in LEFT_OUT
    }


def _copy(table: str, columns: list[str], direction: str) -> Any:
    names = SQL(", ").join(map(Identifier, columns))
    return SQL("COPY {} ({}) {}").format(Identifier(table), names, SQL(direction))


def _packed(chunks: Iterable[bytes]) -> Iterator[bytes]:
    packer = zstd.ZstdCompressor(level=1)
    yield from map(packer.compress, chunks)
    yield packer.flush()


class Archive:
    """Opening one reads all of it, so that nothing is touched for a damaged backup."""

    def __init__(self, path: Path, keys: Sequence[bytes]) -> None:
        path.open("rb").close()  # A missing or forbidden file has a message of its own.
        try:
            self.zip = zipfile.ZipFile(path)
            self.key, self.manifest = next(self._manifests(keys))
            tables = [f"tables/{table}" for table in self.manifest["tables"]]
            for member in [*tables, *(f"files/{at}" for at in range(len(self.manifest["files"])))]:
                for _ in self.read(member):
                    pass
        except Exception:  # zipfile has another error for nearly every field that is wrong.
            raise Refusal(
                "%(path)s is damaged, is no backup, or was made with another key.", path=path
            ) from None
        known = MigrationExecutor(connection).loader.graph.nodes
        if self.manifest["format"] > FORMAT or any(
            tuple(one) not in known for one in self.manifest["migrations"]
        ):
            raise Refusal("The backup is from a later release. Upgrade Pathways first.")

    def _manifests(self, keys: Sequence[bytes]) -> Iterator[tuple[bytes, Manifest]]:
        for key in keys:
            with suppress(Broken), self.zip.open(MANIFEST) as source:
                yield key, json.loads(b"".join(unsealed(source, key, MANIFEST)))

    def read(self, member: str) -> Iterator[bytes]:
        with self.zip.open(member) as source:
            yield from unsealed(source, self.key, member)


def restore_backup(archive: Archive, progress: Watcher) -> None:
    """All in one transaction, so a failure leaves what was there."""
    manifest = archive.manifest
    with transaction.atomic(), connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            if table.startswith(KEPT_APPS + OTHER_TABLES):
                cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} CASCADE")
        MigrationExecutor(connection).migrate(
            list(dict(manifest["migrations"]).items())
        )  # Each app's last.
        tables = list(map(connection.ops.quote_name, manifest["tables"]))
        # Checking each row as it comes is slow, and would hold them all in memory.
        cursor.execute(
            "SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) FROM pg_constraint "
            "WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])",
            [tables],
        )
        keys = cursor.fetchall()
        for table, name, _ in keys:
            cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        for done, (table, columns) in enumerate(manifest["tables"].items()):
            progress(done, len(tables))
            cursor.execute(f"ALTER TABLE {tables[done]} DISABLE TRIGGER USER")
            unpacker = zstd.ZstdDecompressor()
            with cursor.copy(_copy(table, columns, "FROM STDIN")) as rows:
                for piece in filter(None, archive.read(f"tables/{table}")):
                    rows.write(unpacker.decompress(piece))
            cursor.execute(f"ALTER TABLE {tables[done]} ENABLE TRIGGER USER")
        for table, name, definition in keys:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")
        for name, last in manifest["sequences"].items():
            cursor.execute("SELECT setval(%s, %s)", [name, last])
        _restore_files(archive)
        # A migration cannot alter a table on which an earlier one has left checks waiting.
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        call_command("migrate", verbosity=0, skip_checks=True)
        call_command("createcachetable", verbosity=0)
        backup = Backup.objects.create(
            name=Path(archive.zip.filename or "").name,
            size=Path(archive.zip.filename or "").stat().st_size,
            created_at=manifest["created_at"],
        )
        record("backup.restored", backup, actor=None, project_id=None)
        cursor.execute("ANALYZE")


def _restore_files(archive: Archive) -> None:
    with scratch() as folder:
        for at, name in enumerate(archive.manifest["files"]):
            with (folder / str(at)).open("wb") as file:
                file.writelines(archive.read(f"files/{at}"))
            StoredFile(name).put(folder / str(at))
            (folder / str(at)).unlink(missing_ok=True)
