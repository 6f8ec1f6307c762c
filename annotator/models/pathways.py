from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.models.accounts.people import User
from annotator.models.labelling.items import Item


class Summary(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        SIGNED = "signed", _("Signed")
        IMPORTED = "imported", _("Imported")
        STALE = "stale", _("Out of date")
        FAILED = "failed", _("Failed")

    item = models.ForeignKey(Item, models.CASCADE, db_index=False, related_name="summaries")
    part = models.CharField(max_length=60, blank=True)  # A root label's key; "" for the whole post.
    state = models.CharField(max_length=10, choices=State)
    basis = models.JSONField(default=list)  # The sentences that it rests on, with their labels.
    text = models.TextField(blank=True)
    drafted = models.JSONField(default=list)  # The summariser's own statements, kept through edits.
    # [{"text", "cites", "support", "flags"}], citing positions in `basis`. Null until checked.
    statements = models.JSONField(null=True)
    source = models.CharField(max_length=60, blank=True)  # The summariser, or "edited".
    failure = models.CharField(max_length=30, blank=True)
    revision = models.PositiveIntegerField(default=1, db_default=1)
    signed_by = models.ForeignKey(User, models.PROTECT, null=True, db_index=False, related_name="+")
    signed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "part"], name="one_per_part")]
