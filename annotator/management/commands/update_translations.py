import os
from typing import Any

from django.conf import settings
from django.core.management.commands import makemessages

CATALOGUES = ["zh_Hans", "es"]


class Command(makemessages.Command):
    help = "For developers: bring annotator/locale up to date with the source. Needs GNU gettext."
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching"]

    def handle(self, *args: Any, **options: Any) -> str | None:
        os.chdir(settings.ASSETS)
        settings.LOCALE_PATHS = [
            settings.PACKAGE / "locale"
        ]  # The sources, not the compiled copies.
        fixed = {"locale": CATALOGUES, "no_location": True, "no_wrap": True, "no_obsolete": True}
        return super().handle(
            *args, **options | fixed | {"ignore_patterns": ["tests", "benchmarks"]}
        )
