import hashlib

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.access import Right, members_with
from annotator.models import Invitation, Project, User


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def live_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def invitation_for(token: str) -> Invitation | None:
    return live_invitations().filter(token_digest=token_digest(token)).first()


def real_accounts() -> QuerySet[User]:
    """Not the raters who are known only from an imported file."""
    return User.objects.exclude(email__endswith="@imported.invalid")


def projects_led_only_by(user: User) -> list[Project]:
    return [
        project
        for project in Project.objects.filter(memberships__user=user).order_by("name")
        if list(members_with(project.pk, Right.MANAGE).values_list("user", flat=True)) == [user.pk]
    ]


def possible_successors(project: Project, leaving: User, owner: User) -> QuerySet[User]:
    team = members_with(project.pk, Right.READ).values("user")
    people = real_accounts().filter(Q(pk__in=team) | Q(pk=owner.pk))
    return people.exclude(pk=leaving.pk).order_by("name")
