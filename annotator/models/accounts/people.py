from typing import ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.models.privacy.derived import FromPosts
from annotator.models.studies.projects import Project


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(email=(username or "").lower())


class User(AbstractBaseUser):
    class Theme(models.TextChoices):
        AUTO = "auto", _("Same as my device")
        LIGHT = "light", _("Light")
        DARK = "dark", _("Dark")

    email = models.EmailField(_("E-mail address"), unique=True)
    name = models.CharField(_("Your name"), max_length=100)
    language = models.CharField(
        _("Language"), max_length=10, choices=settings.LANGUAGES, default="en"
    )
    theme = models.CharField(_("Colours"), max_length=5, choices=Theme, default=Theme.AUTO)
    is_active = models.BooleanField(default=True)
    # The first account. It becomes an admin of the projects that commands create.
    is_owner = models.BooleanField(default=False)

    deactivations = models.PositiveIntegerField(default=0)  # Each ends every login.

    from_posts = FromPosts(unrelated="password email name")

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return self.name

    def get_session_auth_hash(self) -> str:
        """Restoring an account must not revive the logins that its deactivation ended."""
        return f"{super().get_session_auth_hash()}{self.deactivations}"


class Role(models.TextChoices):
    JUNIOR = "junior", _("Junior")
    SENIOR = "senior", _("Senior")
    ADMIN = "admin", _("Admin")


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    # Someone who has left keeps their row, so that their work keeps its author.
    is_active = models.BooleanField(default=True)
    removed_at = models.DateTimeField(null=True)  # Links made before it do not let them back in.
    takes_flagged = models.BooleanField(default=True)
    flagged_on = models.DateField(null=True)
    flagged_count = models.PositiveIntegerField(default=0)  # Handed to this rater on that day.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "project"], name="one_role_each")]

    @property
    def version(self) -> str:
        return f"{self.role} {self.is_active} {self.removed_at}"


class Invitation(models.Model):
    """A single-use link. With no project, it creates the first account."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    token_digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="invitations")

    from_posts = FromPosts(unrelated="token_digest")
