import sys
from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import PathwaysCommand
from annotator.management.checkups import findings


class Command(PathwaysCommand):
    help = "Name what is wrong with this installation, and how to put it right."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_json_argument(parser)

    def handle(self, *args: Any, **given: Any) -> None:
        found = list(findings())
        lines = [f"{one.level:8} {one.subject}{one.advice and ': '}{one.advice}" for one in found]
        self.report(
            {"checks": [one._asdict() for one in found]}, "\n".join(lines), as_json=given["json"]
        )
        if any(one.level == "problem" for one in found):
            sys.exit(1)
