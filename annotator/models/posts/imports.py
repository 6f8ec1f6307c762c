from uuid import uuid4

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.models.accounts.people import User
from annotator.models.operations.files import StoredFile
from annotator.models.operations.jobs import Job
from annotator.models.studies.studies import Study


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
    # Ranges [first, last] of the ids of every post in the file, whether new or known already.
    held = models.JSONField(default=list)
    has_rejected_file = models.BooleanField(default=False)
    changed_earlier_posts = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def upload(self) -> StoredFile:
        return StoredFile(f"{self.study.project_id}/uploads/{self.pk}")

    @property
    def rejected(self) -> StoredFile:
        return StoredFile(f"{self.study.project_id}/rejected/{self.pk}")
