"""What erasure leaves behind, and what it needs in order to find every copy."""

from uuid import uuid4

import pgtrigger
from django.db import models
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _

from annotator.models.accounts.people import User
from annotator.models.posts.posts import Post
from annotator.models.privacy import masks  # noqa: F401
from annotator.models.privacy.derived import FromPosts, Redaction
from annotator.models.studies.projects import Project
from annotator.models.studies.studies import Scheme, Study, cached_tree


class Erasure(models.Model):
    """A receipt. It outlives its project, and holds no name and no text."""

    class Kind(models.TextChoices):
        POST = "post", _("One post")
        AUTHOR = "author", _("An author")
        PROJECT = "project", _("The whole project")
        RETENTION = "retention", _("Posts past the retention period")

    id = models.UUIDField(primary_key=True, default=uuid4)
    project_id = models.UUIDField(db_index=True)
    project_name = models.CharField(max_length=100, blank=True)
    pseudonym = models.CharField(max_length=32, blank=True)  # Of the author, if there was one.
    kind = models.CharField(max_length=10, choices=Kind)
    removed = models.JSONField(default=dict)  # Counts by kind of thing.
    downloads = models.JSONField(default=list)
    backups = models.JSONField(default=list)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    from_posts = FromPosts(unrelated="project_name pseudonym removed downloads backups")


class Tombstone(models.Model):
    """An erased author's pseudonym, or a keyed digest of an erased post. Imports pass them over."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="tombstones")
    digest = models.CharField(max_length=36)

    from_posts = FromPosts(unrelated="digest")  # It must outlive the post, and cannot be read back.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_per_erased")]


class ErasedItem(models.Model):
    """The number that a deleted post had in a study, by which the audit trail is searched."""

    id = models.BigIntegerField(primary_key=True)
    study = models.ForeignKey(Study, models.CASCADE, related_name="+")
    post_id = models.BigIntegerField(db_index=True)
    erased_at = models.DateTimeField(db_default=Now())


class Quotation(models.Model):
    """A sentence that was copied into a guide, where masking and erasure must follow it."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="quotations")
    text = models.TextField()

    from_posts = FromPosts(prose="text", counted_as="examples")

    @classmethod
    def redact(cls, redaction: Redaction) -> int:
        """The one change that a published guide allows."""
        quoted = cls.objects.filter(post__in=redaction.posts).values_list("text", flat=True)
        changes = {text: redaction.hide(text) if redaction.hide else "" for text in quoted}
        if changes:
            schemes = Scheme.objects.filter(project=redaction.project_id)
            with pgtrigger.ignore("annotator.Scheme:published_never_changes"):
                for scheme in schemes.select_for_update(no_key=True):
                    for label in scheme.document["labels"]:
                        for language, texts in label["examples"].items():
                            label["examples"][language] = [
                                new for text in texts if (new := changes.get(text, text))
                            ]
                    scheme.save(update_fields=["document"])
            cached_tree.cache_clear()
        return 0
