from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.db import transaction

from annotator.actions.accounts.passwords import follow_password_reset
from annotator.models import User


class Command(changepassword.Command):
    help = "Set the password of someone who is locked out. Their logins and tokens end."

    @transaction.atomic
    def handle(self, *args: Any, username: str | None, **given: Any) -> str | None:
        email = (username or "").lower()
        outcome = super().handle(*args, username=email, **given)
        follow_password_reset(User.objects.get(email=email), actor=None)
        return outcome
