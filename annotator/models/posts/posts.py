from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotator.models.studies.projects import Project


class Split(models.TextChoices):
    TRAIN = "train", _("Training")
    VALIDATION = "validation", _("Validation")
    TEST = "test", _("Test")


class Author(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="authors")
    pseudonym = models.CharField(max_length=32)
    handle = models.BinaryField()  # Encrypted.
    split = models.CharField(max_length=10, choices=Split)  # For posts whose file names none.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "pseudonym"], name="one_per_pseudonym")
        ]


class Post(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="posts")
    author = models.ForeignKey(Author, models.CASCADE, null=True, related_name="posts")
    external_id = models.TextField(blank=True)
    # A keyed digest of id, author and text: what makes a row a duplicate.
    fingerprint = models.UUIDField()
    text_digest = models.UUIDField()  # Keeps the same text on one side of the split.
    original = models.BinaryField()  # Encrypted.
    text = models.TextField(blank=True)  # Masked; empty until the post is screened.
    language = models.CharField(max_length=2, blank=True)
    split = models.CharField(max_length=10, choices=Split)
    written_at = models.DateTimeField(null=True)
    extra = models.JSONField(
        default=dict
    )  # Keyed digests of the file's other columns, to search by.
    original_extra = models.BinaryField(null=True)  # Those columns, encrypted.
    risk = models.FloatField(null=True)  # None is unscored, which is never low.
    is_flagged = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "fingerprint"], name="one_per_fingerprint")
        ]
        indexes = [
            models.Index(fields=["project"], condition=Q(risk=None), name="post_unscored"),
            models.Index(fields=["text_digest"], name="post_by_text"),
            models.Index(
                fields=["project", "id"], condition=Q(risk=None) & ~Q(text=""), name="post_to_score"
            ),
        ]
