"""Files that came in, snapshots that were frozen, and files that went out."""

from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from annotator.models.jobs import Job
from annotator.models.people import User
from annotator.models.studies import Scheme, Study


def stored_path(kind: str, name: object) -> Path:
    folder = settings.MEDIA_ROOT / kind
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / str(name)


class Import(models.Model):
    class State(models.TextChoices):
        PENDING = "pending", _("Not imported yet")
        STORED = "stored", _("Imported")
        UNDONE = "undone", _("Undone")

    id = models.UUIDField(primary_key=True, default=uuid4)
    study = models.ForeignKey(Study, models.CASCADE, related_name="imports")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    file_name = models.CharField(max_length=255)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    options = models.JSONField(default=dict)
    findings = models.JSONField(default=dict)  # Format, columns and a few masked posts.
    counts = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # A project takes one import at a time, so its posts in this range are this import's.
    first_post_id = models.BigIntegerField(null=True)
    last_post_id = models.BigIntegerField(null=True)
    changed_earlier_posts = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def path(self) -> Path:
        return stored_path("uploads", self.pk)

    @property
    def rejected_path(self) -> Path:
        return stored_path("rejected", self.pk)


class Dataset(models.Model):
    """A snapshot that never changes. Its file has a line of JSON for each post."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    study = models.ForeignKey(Study, models.CASCADE, related_name="datasets")
    scheme = models.ForeignKey(Scheme, models.RESTRICT, related_name="+")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64)
    is_final_only = models.BooleanField()
    # Answers on unsettled items could lead an admin who rates, so no page offers this dataset.
    has_open_answers = models.BooleanField(default=False)
    counts = models.JSONField()
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return stored_path("datasets", f"{self.digest}-{self.study_id}.jsonl.zst")


class ExportFile(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="files")
    format = models.CharField(max_length=20)
    with_raters = models.BooleanField()
    suffix = models.CharField(max_length=10)
    size = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["dataset", "format", "with_raters"], name="one_per_format"
            )
        ]

    @property
    def download_name(self) -> str:
        return slugify(f"{self.dataset.name} {self.format}", allow_unicode=True) + self.suffix

    @property
    def path(self) -> Path:
        return stored_path("exports", f"{self.pk}{self.suffix}")
