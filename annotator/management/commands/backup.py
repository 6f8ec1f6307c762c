import os
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotator.domain.errors import Refusal
from annotator.formats.datasets.writing import replacing
from annotator.management.base import PathwaysCommand
from annotator.pipelines.operations.backups import write_backup


class Command(PathwaysCommand):
    help = "Write the database and all files to one encrypted archive, while people work."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument(
            "--no-key", action="store_true", help="you keep the key elsewhere already"
        )
        self.add_json_argument(parser)

    def handle(self, *args: Any, path: Path, no_key: bool, **given: Any) -> None:
        if path.is_dir():
            raise Refusal("%(path)s is a folder. Name a file in it.", path=path)
        key_file = path.with_name(f"{path.name}.key")
        os.umask(0o077)
        with replacing(path) as draft, self.progress("Backing up") as progress:
            result = write_backup(draft, path.name, progress)
        advice = "It opens only with this installation's key."
        if not no_key:
            with replacing(key_file) as draft:
                draft.write_text(f"{settings.ENCRYPTION_KEY.hex()}\n")
            advice = (
                f"It opens only with the key in {key_file}. Move that file somewhere else, such as "
                "a password manager. The key never changes, so use --no-key from now on."
            )
        self.stderr.write(advice, style_func=str)
        self.report(
            result | {"key": None if no_key else str(key_file)},
            f"The backup is in {path}.",
            as_json=given["json"],
        )
