from itertools import pairwise
from uuid import UUID

from django.db import models
from django.db.models import Exists, Q
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _

from annotator.domain.triage.assessment import signs_of
from annotator.models.accounts.people import User
from annotator.models.posts.posts import Author, Post
from annotator.models.privacy.derived import FromPosts, Redaction
from annotator.models.studies.projects import Project

SHOWN_LINES = 2


class Flag(models.Model):
    """A post that a senior should look at soon. It is no judgement of its author."""

    class State(models.TextChoices):
        OPEN = "open", _("Waiting")
        ACKNOWLEDGED = "acknowledged", _("Acknowledged")
        CLOSED = "closed", _("Closed")

    class Rating(models.TextChoices):
        NONE = "none", _("No sign of risk")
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
    # An `Assessment`'s, and "alarm", "rater" or "sample".
    reasons = models.JSONField(default=list)
    kinds = models.JSONField(default=list, db_default=[])
    recency = models.CharField(max_length=4, blank=True, default="", db_default="")
    sentences = models.JSONField(default=list)  # The spans that raised it, worst first.
    severity = models.FloatField(default=0.5, db_default=0.5)
    urgency = models.FloatField()
    raised_at = models.DateTimeField(db_default=Now())  # When it last began to wait.
    is_overdue = models.BooleanField(default=False)
    needs_notice = models.BooleanField(default=True)
    # The last senior to take it, and the latest outcome. `history` has them all.
    handled_by = models.ForeignKey(
        User, models.PROTECT, null=True, db_index=False, related_name="+"
    )
    handled_at = models.DateTimeField(null=True)
    rating = models.CharField(max_length=4, choices=Rating, blank=True)
    outcome = models.CharField(max_length=12, choices=Outcome, blank=True)
    # What the rating teaches the screen. A Low from before "No sign of risk" teaches nothing.
    shows_risk = models.BooleanField(null=True)

    from_posts = FromPosts(coded="reasons kinds recency sentences", counted_as="flags")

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
    def signs(self) -> list[str]:
        return signs_of(self.kinds, self.recency, self.reasons)

    @property
    def holder(self) -> User | None:
        return self.handled_by if self.state == self.State.ACKNOWLEDGED else None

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
    def lines(self) -> list[str]:
        """Those to show in a list. There are none until the post's names are masked."""
        text = self.post.text
        spans = self.sentences[:SHOWN_LINES] or [[0, len(text)]]
        return [text[start:end] for start, end in spans if text]


class FlagEntry(models.Model):
    """One step of a flag's history. Nothing but masking changes it."""

    class Step(models.TextChoices):
        RAISED = "raised", _("Flagged")
        ESCALATED = "escalated", _("Escalated")
        ALARM = "alarm", _("First alarm")
        OVERDUE = "overdue", _("Not acknowledged in time")
        ACKNOWLEDGED = "acknowledged", _("Acknowledged")
        TAKEN_OVER = "taken_over", _("Taken over")
        CLOSED = "closed", _("Closed")
        REOPENED = "reopened", _("Reopened")

    flag = models.ForeignKey(Flag, models.CASCADE, related_name="history")
    step = models.CharField(max_length=12, choices=Step)
    actor = models.ForeignKey(User, models.PROTECT, null=True, db_index=False, related_name="+")
    created_at = models.DateTimeField(db_default=Now())
    key = models.CharField(max_length=64, blank=True)  # Tells a resent escalation from a new one.
    rating = models.CharField(max_length=4, choices=Flag.Rating, blank=True)
    outcome = models.CharField(max_length=12, choices=Flag.Outcome, blank=True)
    note = models.TextField(blank=True)

    from_posts = FromPosts(prose="note", unrelated="key")

    class Meta:
        ordering = ["pk"]


class Delivery(models.Model):
    """What one recipient has yet to be told of a project's flags."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="deliveries")
    # With no user, it is the project's webhook.
    user = models.ForeignKey(User, models.CASCADE, null=True, db_index=False, related_name="+")
    new = models.PositiveIntegerField(default=0)
    overdue = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField(db_default=Now())  # Nothing is sent before this.
    delivered_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)  # In a row.
    cause = models.CharField(max_length=12, blank=True)  # Of the last failure.

    from_posts = FromPosts(unrelated="cause")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "user"], nulls_distinct=False, name="one_per_recipient"
            )
        ]


class ProjectScreen(models.Model):
    """How one project's posts are screened for risk."""

    class Sensitivity(models.TextChoices):
        LOW = "low", _("Fewer flags")
        STANDARD = "standard", _("Standard")
        HIGH = "high", _("Fewer misses")

    ERASED = "erased"  # A `fit_outcome`, beside those of `inference.screen.refit`.

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    sensitivity = models.CharField(max_length=8, choices=Sensitivity, default=Sensitivity.STANDARD)
    # What seniors' ratings taught the shipped screen, and how many they were.
    adjustment = models.BinaryField(null=True)
    rated_count = models.PositiveIntegerField(default=0)
    # How the latest attempt to learn from them ended, and when.
    fit_outcome = models.CharField(max_length=12, blank=True)
    fitted_at = models.DateTimeField(null=True)
    # Each change counts, and the posts with a lower id than this are then screened again.
    version = models.PositiveIntegerField(default=0)
    rescreen_below = models.BigIntegerField(default=0)

    from_posts = FromPosts(custom="adjustment", unrelated="fit_outcome")

    @classmethod
    def redact(cls, redaction: Redaction) -> int:
        """What was learnt from an erased post goes, and the sweeper has the rest learnt again."""
        rated = Q(flag__rating__gt="") | Q(draw__rating__gt="")
        if not redaction.hide:
            own = cls.objects.filter(pk=redaction.project_id).exclude(adjustment=None)
            own.filter(Exists(redaction.posts.filter(rated))).update(
                adjustment=None, rated_count=0, fit_outcome=cls.ERASED
            )
        return 0

    @classmethod
    def of(cls, project_id: UUID) -> ProjectScreen:
        return cls.objects.filter(pk=project_id).first() or cls(project_id=project_id)


class Sample(models.Model):
    """Unflagged posts drawn at random, to learn how many the screen misses."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="samples")
    population = models.PositiveBigIntegerField()  # The posts that it was drawn from.
    created_at = models.DateTimeField(db_default=Now())


class SampledPost(models.Model):
    """Stored and rated in the order drawn, so that a part of a sample is random too."""

    sample = models.ForeignKey(Sample, models.CASCADE, related_name="draws")
    post = models.OneToOneField(Post, models.CASCADE, related_name="draw")
    rating = models.CharField(max_length=4, choices=Flag.Rating, blank=True)
    rated_by = models.ForeignKey(User, models.PROTECT, null=True, db_index=False, related_name="+")
