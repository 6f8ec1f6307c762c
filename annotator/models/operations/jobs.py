from datetime import timedelta
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator.domain.errors import worded
from annotator.models.accounts.people import User
from annotator.models.privacy.derived import FromPosts
from annotator.models.studies.studies import Study

# A worker or a running job that has been silent this long is taken for dead.
SILENCE_LIMIT = timedelta(seconds=45)
SCHEDULER = "scheduler"


class Job(models.Model):
    """The truth about a piece of background work. The broker carries only its id."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    class Queue(models.TextChoices):
        DEFAULT = "default"
        SCREENING = "screening"  # Masking, risk and notices, which wait for nothing else.
        MODELS = "models"  # Running a model over many items.
        LLM = "llm"  # Waiting for language models, which must hold up nothing else.
        TRAINING = "training"  # Each job gets a fresh process.

    id = models.UUIDField(primary_key=True, default=uuid4)
    study = models.ForeignKey(Study, models.CASCADE, related_name="jobs")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=100)  # A feature and a verb: "posts.screen".
    title_message = models.CharField(max_length=200)
    queue = models.CharField(max_length=10, choices=Queue)
    arguments = models.JSONField(default=dict)
    is_foreground = models.BooleanField(default=False)  # A command's own, which ends with it.
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempt = models.PositiveSmallIntegerField(default=0)  # Tells a late worker from the present.
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    details = models.JSONField(default=dict)  # Live figures, such as a training curve.
    result = models.JSONField(null=True)  # Its "url", if any, is where the outcome is shown.
    error = models.JSONField(null=True)  # {"message", "values"}, translated when shown.
    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True)
    is_unsent = models.BooleanField(default=False)  # The broker could not be reached.
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    from_posts = FromPosts(unrelated="kind title_message arguments details result error")

    class Meta:
        indexes = [
            # The sweeper.
            models.Index(
                fields=["state"], condition=Q(state__in=["queued", "running"]), name="job_active"
            ),
            models.Index(fields=["study", "kind", "created_at"], name="job_by_kind"),
        ]

    @property
    def title(self) -> str:
        return gettext(self.title_message)

    @property
    def is_active(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @property
    def error_text(self) -> str:
        return worded(self.error, gettext) if self.error else ""


class Worker(models.Model):
    """A sign of life from whoever serves a queue."""

    queue = models.CharField(max_length=10)  # Or SCHEDULER.
    machine = models.CharField(max_length=100)
    free_bytes = models.BigIntegerField(default=0)
    seen_at = models.DateTimeField()

    from_posts = FromPosts(unrelated="queue machine")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "machine"], name="one_per_machine")]
