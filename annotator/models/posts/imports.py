from typing import TypedDict
from uuid import uuid4

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.domain.errors import RefusalDocument
from annotator.models.accounts.people import User
from annotator.models.operations.files import StoredFile
from annotator.models.operations.jobs import Job
from annotator.models.privacy.derived import FromPosts, Redaction
from annotator.models.studies.studies import Study


class Options(TypedDict, total=False):
    """How a file is to be read. They are stored, so people appear only as pseudonyms."""

    encoding: str
    layout: str
    columns: list[str]
    roles: dict[str, str]
    date_order: str
    language: str
    split: str
    speakers: list[str]  # Whose turns are labelled, as in `Post.speaker`. Empty for no change.
    gold: dict[str, str]
    variables: list[str]  # Columns to release for analysis.
    is_random_sample: bool  # Of the file's labelled rows.
    skips_bad_rows: bool


class PreviewedPost(TypedDict):
    speaker: str
    sentences: list[str]
    labels: list[str]


class Findings(TypedDict, total=False):
    """What a file was found to hold. Only a pending import has the columns and the posts."""

    format: str
    encoding: str
    columns: list[tuple[str, str]]  # What `Options.roles` calls each, and its masked heading.
    roles: dict[str, list[str]]
    asks_for_text: bool  # No column is plainly the text's.
    binary_columns: list[str]
    unread_labels: list[str]
    unread_answers: int
    passed_over: list[str]
    speakers: list[tuple[str, int]]  # With their number of turns.
    posts: list[PreviewedPost]
    rejections: list[RefusalDocument]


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
    options = models.JSONField(default=dict)  # Options
    findings = models.JSONField(default=dict)  # Findings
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

    from_posts = FromPosts(
        custom="findings upload",
        unrelated="file_name options counts held rejected",
        counted_as="uploads",
    )

    @classmethod
    def redact(cls, redaction: Redaction) -> int:
        """An unconfirmed upload does not say whose words it holds, so an erasure takes them all."""
        pending = cls.objects.filter(study__project=redaction.project_id, state=cls.State.PENDING)
        if not (hide := redaction.hide):
            return pending.delete()[0] if redaction.is_erasure else 0
        for batch in pending.filter(findings__has_key="columns"):
            found = batch.findings
            found["columns"] = [(name, hide(heading)) for name, heading in found["columns"]]
            for post in found.get("posts", ()):
                post["sentences"] = list(map(hide, post["sentences"]))
            batch.save(update_fields=["findings"])
        return 0

    @property
    def upload(self) -> StoredFile:
        return StoredFile(f"{self.study.project_id}/uploads/{self.pk}")

    @property
    def rejected(self) -> StoredFile:
        return StoredFile(f"{self.study.project_id}/rejected/{self.pk}")
