"""Snapshots that were frozen, and files that went out."""

from uuid import uuid4

from django.db import models
from django.utils.text import slugify

from annotator.models.accounts.people import User
from annotator.models.operations.files import StoredFile
from annotator.models.privacy.derived import FromPosts
from annotator.models.studies.studies import Scheme, Study


class Dataset(models.Model):
    """A snapshot that only erasure and masking change. Its file has a line of JSON for each post."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    study = models.ForeignKey(Study, models.CASCADE, related_name="datasets")
    scheme = models.ForeignKey(Scheme, models.RESTRICT, related_name="+")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64)
    is_final_only = models.BooleanField()
    # Answers on unsettled items could lead an admin who rates, so no page offers this dataset.
    has_open_answers = models.BooleanField(default=False)
    counts = models.JSONField()
    redactions = models.PositiveIntegerField(default=0)  # How many of the project's it reflects.
    reissued_at = models.DateTimeField(null=True)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    # `redactions` withholds the file until a job has reissued it.
    from_posts = FromPosts(custom="file digest", unrelated="name counts")

    def __str__(self) -> str:
        return self.name

    @property
    def file(self) -> StoredFile:
        return StoredFile(f"{self.study.project_id}/datasets/{self.pk}-{self.digest}.jsonl.zst")


class HeldItems(models.Model):
    """The items that a dataset was frozen with, so that the audit trail can say who exported one."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, primary_key=True, related_name="+")
    ranges = models.JSONField()  # [[first, last], ...]

    from_posts = FromPosts(unrelated="ranges")


class ExportFile(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="files")
    format = models.CharField(max_length=20)
    with_raters = models.BooleanField()
    suffix = models.CharField(max_length=10)
    size = models.BigIntegerField()

    from_posts = FromPosts(custom="file", unrelated="format suffix")  # It goes with a reissue.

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
    def file(self) -> StoredFile:
        return StoredFile(f"{self.dataset.study.project_id}/exports/{self.pk}{self.suffix}")
