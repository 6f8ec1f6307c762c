"""What the installation's owner does to accounts, across projects."""

from allauth.mfa.models import Authenticator
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext_noop

from annotator.access import require_owner
from annotator.actions.labelling.queue import release_seats
from annotator.actions.privacy.audit import record_for_account
from annotator.domain.errors import Refusal
from annotator.models import User


@transaction.atomic
def set_account_active(user: User, is_active: bool, *, actor: User) -> None:
    """Logins and tokens end at once, and for good. Submitted work stays."""
    require_owner(actor)
    if user == actor:
        raise Refusal(gettext_noop("You cannot deactivate your own account."))
    User.objects.filter(pk=user.pk).update(
        is_active=is_active, deactivations=F("deactivations") + 1
    )
    if not is_active:
        user.tokens.all().delete()
        for membership in user.memberships.select_related("project"):
            release_seats(membership.project, user)
    verb = "account.restored" if is_active else "account.deactivated"
    record_for_account(verb, user, actor=actor)


@transaction.atomic
def remove_second_factor(user: User, *, actor: User | None) -> None:
    """For someone who has lost both their phone and their recovery codes."""
    require_owner(actor)
    Authenticator.objects.filter(user=user).delete()
    record_for_account("second_factor.removed", user, actor=actor)
