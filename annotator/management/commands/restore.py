from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.utils.module_loading import import_string

from annotator.actions.operations.files import remove_unlisted_files
from annotator.domain.errors import Refusal
from annotator.management.base import PathwaysCommand
from annotator.models import Project, User
from annotator.pipelines.operations.backups import Archive, restore_backup
from annotator.queries.operations.jobs import served_queues


class Command(PathwaysCommand):
    help = "Check a backup, and put it into this home and its database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument(
            "--key", type=Path, help="PATH.key by default, or else one of this home's"
        )
        parser.add_argument("--check", action="store_true", help="only verify it")
        parser.add_argument("--overwrite", action="store_true", help="replace what is here")
        self.add_json_argument(parser)

    def handle(
        self, *args: Any, path: Path, key: Path | None, check: bool, overwrite: bool, **given: Any
    ) -> None:
        archive = Archive(path, _keys(path, key))
        result = {"created_at": archive.manifest["created_at"], "restored": not check}
        if check:
            self.report(result, "The backup is whole.", as_json=given["json"])
            return
        if not overwrite and (Project.objects.exists() or User.objects.exists()):
            raise Refusal(
                "There is data here already. Use an empty home, or --overwrite to replace it."
            )
        if served_queues():
            raise Refusal("Pathways is running. Stop it first.")
        # If the restore then fails, the next command goes back to the key that fits.
        import_string(settings.KEY_KEEPER)(archive.key)
        with self.progress("Restoring") as progress:
            restore_backup(archive, progress)
        remove_unlisted_files()
        sentence = f"Restored as it was at {result['created_at']}. Repeat any erasure made since."
        self.report(result, sentence, as_json=given["json"])


def _keys(path: Path, named: Path | None) -> list[bytes]:
    beside = path.with_name(f"{path.name}.key")
    if not named and not beside.exists():
        return settings.KNOWN_KEYS
    try:
        if len(key := bytes.fromhex((named or beside).read_text())) == len(settings.ENCRYPTION_KEY):
            return [key, *settings.KNOWN_KEYS]
    except ValueError:
        pass
    raise Refusal("%(path)s does not hold a key.", path=named or beside)
