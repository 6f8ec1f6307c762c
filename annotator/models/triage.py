from itertools import pairwise

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _

from annotator.models.accounts.people import User
from annotator.models.posts.posts import Author, Post
from annotator.models.studies.projects import Project


class Flag(models.Model):
    """A post that a senior should look at soon. It is no judgement of its author."""

    class State(models.TextChoices):
        OPEN = "open", _("Waiting")
        ACKNOWLEDGED = "acknowledged", _("Acknowledged")
        CLOSED = "closed", _("Closed")

    class Rating(models.TextChoices):
        LOW = "low", _("Low risk")
        HIGH = "high", _("High risk")

    class Outcome(models.TextChoices):
        NO_ACTION = "no_action", _("No action needed")
        WATCHING = "watching", _("Keep watching")
        REFERRED = "referred", _("Passed on, as the protocol says")
        UNREACHABLE = "unreachable", _("No action is possible")

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="flag")
    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="flags")
    author = models.ForeignKey(Author, models.CASCADE, null=True, related_name="flags")
    state = models.CharField(max_length=12, choices=State, default=State.OPEN)
    reasons = models.JSONField(default=list)  # Keys of `actions.triage.URGENCY`.
    sentences = models.JSONField(default=list)  # The spans that raised it.
    urgency = models.FloatField()
    raised_at = models.DateTimeField(db_default=Now())
    is_overdue = models.BooleanField(default=False)
    needs_notice = models.BooleanField(default=True)
    handled_by = models.ForeignKey(
        User, models.PROTECT, null=True, db_index=False, related_name="+"
    )
    handled_at = models.DateTimeField(null=True)
    rating = models.CharField(max_length=4, choices=Rating, blank=True)
    outcome = models.CharField(max_length=12, choices=Outcome, blank=True)
    note = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["project", "state", "-urgency", "post"], name="flag_queue"),
            # The sweeper's deadlines and notices, and the admins' banner.
            models.Index(
                fields=["project", "is_overdue", "raised_at"],
                condition=Q(state="open"),
                name="flag_deadlines",
            ),
            models.Index(fields=["project"], condition=Q(needs_notice=True), name="flag_notices"),
        ]

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The post in order, each piece with whether it raised the flag."""
        cuts = sorted({0, len(self.post.text), *(end for span in self.sentences for end in span)})
        return [
            (
                self.post.text[start:end],
                any(first <= start < last for first, last in self.sentences),
            )
            for start, end in pairwise(cuts)
        ]

    @property
    def evidence(self) -> str:
        return (
            " … ".join(text for text, is_evidence in self.pieces if is_evidence) or self.post.text
        )
