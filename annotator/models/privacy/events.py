import pgtrigger
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from annotator.models.accounts.people import User
from annotator.models.privacy.derived import FromPosts


class Event(models.Model):
    """The audit trail. Rows point at things, outlive them, and hold no post text."""

    project_id = models.UUIDField(null=True)
    # None for a command or a worker.
    actor = models.ForeignKey(User, models.PROTECT, null=True, db_index=False, related_name="+")
    verb = models.CharField(max_length=60)
    target = models.CharField(max_length=100)  # "annotation:17"
    item_id = models.BigIntegerField(null=True)
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(db_default=Now())

    from_posts = FromPosts(unrelated="verb target details")

    class Meta:
        indexes = [
            models.Index(fields=["project_id", "-id"], name="event_by_project"),
            models.Index(fields=["project_id", "verb", "-id"], name="event_by_verb"),
            # An item's history.
            models.Index(
                fields=["item_id"], condition=Q(item_id__isnull=False), name="event_by_item"
            ),
        ]
        triggers = [
            pgtrigger.Protect(name="append_only", operation=pgtrigger.Update | pgtrigger.Delete)
        ]
