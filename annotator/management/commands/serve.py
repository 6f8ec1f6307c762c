import os
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.urls import reverse

from annotator.actions.accounts.team import invite_owner
from annotator.domain.hosts import check_serving
from annotator.management.base import PathwaysCommand
from annotator.management.supervisor import PARTS, listen, supervise


class Command(PathwaysCommand):
    help = "Serve Pathways on this machine, with its workers, until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, help="8000 if it is free, by default")

        parser.add_argument(
            "--host", default="127.0.0.1", help="another needs an https PATHWAYS_URL"
        )
        parser.add_argument(
            "--only", nargs="+", choices=PARTS, default=PARTS, help="run just these parts"
        )

    def handle(
        self, *args: Any, host: str, port: int | None, only: list[str], **options: Any
    ) -> None:
        check_serving(host, settings.PUBLIC_URL)
        if "web" not in only:
            supervise(
                only,
                None,
                lambda: self.stderr.write(f"Running: {', '.join(only)}.", style_func=str),
            )
            return
        listener = listen(host, port)
        address = settings.PUBLIC_URL or f"http://127.0.0.1:{listener.getsockname()[1]}"
        os.environ["PATHWAYS_SERVED_AT"] = address
        greeting, path = self.welcome()

        def announce() -> None:
            self.stdout.write(f"\n{greeting}\n\n    {address}{path}\n\nCtrl-C stops it.")
            self.stdout.flush()

        supervise(only, listener, announce)

    def welcome(self) -> tuple[str, str]:
        if token := invite_owner():
            greeting = "Pathways is running. This link works once, and creates the first admin:"
            return greeting, reverse("join", args=[token])
        return "Pathways is running:", "/"
