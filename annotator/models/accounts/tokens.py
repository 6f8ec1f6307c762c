from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.models.accounts.people import User
from annotator.models.privacy.derived import FromPosts


class Token(models.Model):
    """A personal key to the API. It never allows more than its owner's role does."""

    class Scope(models.TextChoices):
        READ = "read", _("Read only")
        WRITE = "write", _("Read and write")

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    scope = models.CharField(max_length=5, choices=Scope)
    expires_at = models.DateTimeField()

    from_posts = FromPosts(unrelated="name digest")
