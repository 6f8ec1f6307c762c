from typing import Any
from uuid import uuid4

from django.db import models
from django.db.models.functions import Lower

from annotator.models.privacy.derived import FromPosts


class Project(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(auto_now_add=True)

    is_live = models.BooleanField(default=False)  # Are its authors writing now?
    protocol = models.TextField(blank=True)
    deadline_minutes = models.PositiveIntegerField(default=60)
    daily_cap = models.PositiveIntegerField(default=100)  # Flagged posts for each rater.
    break_minutes = models.PositiveIntegerField(default=45)
    webhook_url = models.URLField(max_length=500, blank=True)
    webhook_secret = models.BinaryField(null=True)  # Encrypted.

    requires_second_factor = models.BooleanField(default=False)
    retention_days = models.PositiveIntegerField(default=0)  # From a post's import; 0 for ever.
    redactions = models.PositiveIntegerField(default=0)  # Erasures and masks by hand, so far.

    from_posts = FromPosts(unrelated="name protocol webhook_url webhook_secret")

    class Meta:
        constraints = [models.UniqueConstraint(Lower("name"), name="one_project_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def first_study(self) -> Any:
        """It holds the jobs that concern the whole project."""
        return self.studies.order_by("created_at").first()
