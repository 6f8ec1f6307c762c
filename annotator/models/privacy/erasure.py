"""What erasure leaves behind, and what it needs in order to find every copy."""

from uuid import uuid4

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.models.accounts.people import User
from annotator.models.posts.posts import Post
from annotator.models.studies.projects import Project


class Erasure(models.Model):
    """A receipt. It outlives its project, and says nothing of who or what was written."""

    class Kind(models.TextChoices):
        POST = "post", _("One post")
        AUTHOR = "author", _("An author")
        PROJECT = "project", _("The whole project")
        RETENTION = "retention", _("Posts past the retention period")

    id = models.UUIDField(primary_key=True, default=uuid4)
    project_id = models.UUIDField(db_index=True)
    kind = models.CharField(max_length=10, choices=Kind)
    removed = models.JSONField(default=dict)  # Counts by kind of thing.
    downloads = models.JSONField(default=list)
    backups = models.JSONField(default=list)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)


class Tombstone(models.Model):
    """An erased author's pseudonym, or an erased post's fingerprint. Imports pass them over."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="tombstones")
    digest = models.CharField(max_length=36)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_per_erased")]


class Quotation(models.Model):
    """A sentence that was copied into a guide, where masking and erasure must follow it."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="quotations")
    text = models.TextField()
