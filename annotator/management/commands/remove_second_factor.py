from typing import Any

from django.core.management.base import CommandParser

from annotator.actions.accounts.people import remove_second_factor
from annotator.domain.errors import Refusal
from annotator.management.base import PathwaysCommand
from annotator.models import User


class Command(PathwaysCommand):
    help = "Let someone who has lost their phone and recovery codes sign in with their password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")

    def handle(self, *args: Any, email: str, **given: Any) -> None:
        if not (user := User.objects.filter(email=email.lower()).first()):
            raise Refusal("There is no account with that address.")
        remove_second_factor(user, actor=None)
        self.stdout.write("The second factor is removed.")
