import json
from importlib import import_module
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotator.domain.errors import Refusal
from annotator.management.base import PathwaysCommand


class Command(PathwaysCommand):
    help = "Measure the figures in docs/, and print a line of JSON for each row."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("rows", nargs="*", help="all of them by default, which takes hours")
        parser.add_argument("--data", type=Path, help="the folder of public data")
        parser.add_argument("--list", action="store_true", help="name the rows and stop")

    def handle(self, *args: Any, rows: list[str], data: Path | None, **options: Any) -> None:
        checkout = settings.PACKAGE.parent
        if not (checkout / "benchmarks").is_dir():
            raise Refusal("The benchmarks come with the source. Run them from a checkout.")
        known: dict[str, Any] = {}
        for module in sorted((checkout / "benchmarks").glob("*.py")):
            known.update(getattr(import_module(f"benchmarks.{module.stem}"), "ROWS", {}))
        if options["list"]:
            self.stdout.write("\n".join(known))
            return
        if unknown := set(rows) - set(known):
            raise Refusal("No row is called %(name)s. See --list.", name=", ".join(sorted(unknown)))
        data = (data or checkout.parent / "shared" / "data").resolve()
        if not data.is_dir():
            raise Refusal("%(data)s does not exist. Name the data folder with --data.", data=data)
        for row in rows or known:
            self.stdout.write(json.dumps({"row": row} | known[row](data), ensure_ascii=False))
            self.stdout.flush()
