from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone

from annotator.models.accounts.people import User
from annotator.models.privacy.derived import FromPosts, Redaction
from annotator.models.studies.projects import Project
from annotator.models.studies.studies import Study


class Endpoint(models.Model):
    """An admin's permission to send a project's masked posts to one host. No row, no sending."""

    project = models.OneToOneField(
        Project, models.CASCADE, primary_key=True, related_name="endpoint"
    )
    base_url = models.URLField(max_length=500)
    model = models.CharField(max_length=200)
    key = models.BinaryField(null=True)  # Encrypted.
    requests_per_minute = models.PositiveIntegerField(default=1000)
    price_in = models.FloatField(default=0)  # For a million tokens, in the admin's currency.
    price_out = models.FloatField(default=0)
    token_budget = models.BigIntegerField(default=1_000_000)
    tokens_used = models.BigIntegerField(default=0)
    next_call_at = models.DateTimeField(default=timezone.now)  # Paces all workers together.
    allowed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    concurrency = models.PositiveSmallIntegerField(default=16)
    timeout_seconds = models.PositiveIntegerField(default=120)
    thinking_tokens = models.PositiveIntegerField(default=8000)  # For a model seen to think.
    parameters = models.JSONField(default=dict)  # Added to every request.
    quirks = models.JSONField(default=list)  # Learnt from its replies.
    trouble = models.CharField(max_length=20, blank=True)  # One of TROUBLES.

    from_posts = FromPosts(unrelated="base_url model key parameters quirks trouble")

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc

    def cost(self, tokens_in: float, tokens_out: float) -> float:
        return (tokens_in * self.price_in + tokens_out * self.price_out) / 1e6


class CachedReply(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="replies")
    request_digest = models.UUIDField()
    content = models.BinaryField()  # Encrypted.

    from_posts = FromPosts(custom="content", counted_as="replies")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "request_digest"], name="one_per_request")
        ]

    @classmethod
    def redact(cls, redaction: Redaction) -> int:
        """A reply does not say which posts it was about, and may have had any as an example."""
        return cls.objects.filter(project=redaction.project_id).delete()[0]


class Prompt(models.Model):
    """One version of a strategy's wording. With no row, the built-in wording is version 0."""

    study = models.ForeignKey(Study, models.CASCADE, db_index=False, related_name="prompts")
    strategy = models.CharField(max_length=30)
    version = models.PositiveIntegerField()
    text = models.TextField()
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    from_posts = FromPosts(unrelated="strategy text")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "strategy", "version"], name="one_per_wording")
        ]
