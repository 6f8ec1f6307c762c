from functools import cached_property

import pgtrigger
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _

from annotator.domain.choices import Choice, carry_over
from annotator.models.accounts.people import User
from annotator.models.labelling.items import Item
from annotator.models.privacy.derived import FromPosts
from annotator.models.privacy.sensitivity import SENSITIVE_POST
from annotator.models.studies.studies import Scheme, Study

# Is the item's post, or any message of its timeline, flagged or not yet scored?
SENSITIVE = f"""(
    SELECT {SENSITIVE_POST.format("own.")} OR (study.is_timeline AND EXISTS (
        SELECT FROM annotator_post WHERE author_id = own.author_id AND ({SENSITIVE_POST.format("")})))
    FROM annotator_item item JOIN annotator_post own ON own.id = item.post_id
         JOIN annotator_study study ON study.id = item.study_id
    WHERE item.id = {{item}})"""


class Assignment(models.Model):
    """One rater's seat on an item."""

    class Status(models.TextChoices):
        WAITING = "waiting"  # Nobody's yet.
        RESERVED = "reserved"  # Given to a rater, who has not opened it.
        CLAIMED = "claimed"  # Under a lease.
        SUBMITTED = "submitted"
        SKIPPED = "skipped"
        WITHDRAWN = "withdrawn"  # The item was settled or queued again without it.

    class Purpose(models.TextChoices):
        WORK = "work"  # Only these seats move an item on.
        PRACTICE = "practice"
        QUALIFYING = "qualifying"
        GOLD = "gold"

    class SkipReason(models.TextChoices):
        DISTRESSING = "distressing", _("I would rather not read this one")
        LANGUAGE = "language", _("I cannot read the language")
        NOT_A_POST = "not_a_post", _("Advertising, or nothing to label")
        KNOWN_AUTHOR = "known_author", _("I may know the author")
        OTHER = "other", _("Another reason")

    item = models.ForeignKey(Item, models.CASCADE, related_name="assignments")
    study = models.ForeignKey(Study, models.CASCADE, db_index=False, related_name="assignments")
    rater = models.ForeignKey(
        User, models.PROTECT, null=True, db_index=False, related_name="assignments"
    )
    # The database has the defaults too, since screening makes seats in bulk.
    status = models.CharField(
        max_length=10, choices=Status, default=Status.WAITING, db_default=Status.WAITING.value
    )
    purpose = models.CharField(
        max_length=12, choices=Purpose, default=Purpose.WORK, db_default=Purpose.WORK.value
    )
    round = models.PositiveSmallIntegerField(default=1, db_default=1)
    number = models.PositiveSmallIntegerField(default=1, db_default=1)
    # The study's raters per item when the first seat was taken; 0 before that.
    seat_count = models.PositiveSmallIntegerField(default=0, db_default=0)
    # Who held the seat before this one. It lets the queue pass over a lone rater's own backlog.
    follows_rater = models.BigIntegerField(default=0, db_default=0)
    priority = models.IntegerField(default=0, db_default=0)
    lease_until = models.DateTimeField(null=True)
    is_held_back = models.BooleanField(default=False, db_default=False)
    shown = models.JSONField(null=True)  # The suggestions shown or held back, with their spans.
    draft = models.JSONField(null=True)
    draft_stamp = models.CharField(max_length=60, blank=True, default="", db_default="")
    # The version of the item that was last served, for programs that do not send one back.
    served = models.CharField(max_length=30, blank=True, default="", db_default="")
    revision = models.PositiveIntegerField(default=0, db_default=0)  # Of the latest annotation.
    skip_reason = models.CharField(
        max_length=15, choices=SkipReason, blank=True, default="", db_default=""
    )
    finished_at = models.DateTimeField(null=True)
    score = models.FloatField(null=True)  # Against a gold item's labels, from 0 to 1.
    is_overruled = models.BooleanField(default=False, db_default=False)
    is_sensitive = models.BooleanField(default=False, db_default=False)  # See SENSITIVE.
    language = models.CharField(max_length=2, blank=True, default="", db_default="")  # The post's.

    from_posts = FromPosts(
        prose="draft.note shown.reasons", coded="served", unrelated="draft_stamp language"
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["item", "round", "rater"],
                condition=Q(purpose="work", rater__isnull=False),
                name="one_seat_per_rater",
            ),
            models.UniqueConstraint(
                fields=["item", "round", "number"],
                condition=Q(purpose="work") & ~Q(status__in=["skipped", "withdrawn"]),
                name="one_rater_per_seat",
            ),
        ]
        indexes = [
            # The queue: later seats first, so that pairs finish.
            models.Index(
                fields=["study", "-number", "-priority", "item"],
                condition=Q(status="waiting"),
                name="seat_queue",
            ),
            # The same, for raters who have opted out or reached their cap.
            models.Index(
                fields=["study", "-number", "-priority", "item"],
                condition=Q(status="waiting", is_sensitive=False),
                name="seat_queue_unflagged",
            ),
            # The same, for raters who do not read every language.
            models.Index(
                fields=["study", "language", "-number", "-priority", "item"],
                condition=Q(status="waiting"),
                name="seat_queue_by_language",
            ),
            # Review's search for items that no junior is left to finish.
            models.Index(
                fields=["study", "item"],
                condition=Q(status="waiting", seat_count__gt=0),
                name="seat_to_fill",
            ),
            # The queue's search for lapsed leases.
            models.Index(
                fields=["study", "lease_until"], condition=Q(status="claimed"), name="seat_leases"
            ),
            # How a rater stands against the gold items.
            models.Index(
                fields=["study", "rater", "purpose", "finished_at"],
                condition=Q(score__isnull=False),
                name="seat_scores",
            ),
            # A rater's own seats: the one in hand, earlier work and throughput.
            models.Index(
                fields=["study", "rater", "status", "finished_at"],
                condition=Q(rater__isnull=False),
                name="seat_by_rater",
            ),
        ]
        triggers = [
            # Seats are made in many places, and none of them may forget this.
            pgtrigger.Trigger(
                name="note_sensitivity",
                when=pgtrigger.Before,
                operation=pgtrigger.Insert,
                condition=pgtrigger.Q(new__status__in=["waiting", "reserved", "claimed"]),
                func=f"NEW.is_sensitive := {SENSITIVE.format(item='NEW.item_id')}; RETURN NEW;",
            ),
            pgtrigger.Trigger(
                name="note_language",
                when=pgtrigger.Before,
                operation=pgtrigger.Insert,
                func="SELECT language INTO NEW.language FROM annotator_post WHERE id = "
                "(SELECT post_id FROM annotator_item WHERE id = NEW.item_id); RETURN NEW;",
                condition=pgtrigger.Q(new__status__in=["waiting", "reserved", "claimed"]),
            ),
        ]


class Annotation(models.Model):
    """A submitted labelling. A correction is a new revision."""

    class Kind(models.TextChoices):
        RATING = "rating"
        ADJUDICATION = "adjudication"
        IMPORTED = "imported"  # Final labels that came with the file.

    item = models.ForeignKey(Item, models.CASCADE, related_name="annotations")
    assignment = models.ForeignKey(
        Assignment, models.CASCADE, null=True, db_index=False, related_name="annotations"
    )
    author = models.ForeignKey(
        User, models.PROTECT, null=True, db_index=False, related_name="annotations"
    )
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.RATING)
    revision = models.PositiveIntegerField(default=1)
    scheme = models.ForeignKey(Scheme, models.RESTRICT, db_index=False, related_name="+")
    spans = models.JSONField()  # The item's sentences as the author saw them.
    unsure = models.JSONField(default=list)  # Positions of sentences.
    note = models.TextField(blank=True)  # In an adjudication, the reason.
    seconds = models.FloatField(null=True)
    onset = models.BigIntegerField(null=True)  # In a timeline, the post at which one could tell.
    chains = models.JSONField(null=True)  # Positions of sentences; null if none were recorded.
    seen_until = models.BigIntegerField(null=True)  # In a timeline, the highest post id shown.
    created_at = models.DateTimeField(db_default=Now())

    from_posts = FromPosts(prose="note", coded="spans unsure chains", counted_as="annotations")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "revision"], name="one_per_revision")
        ]
        # The workbench's similar sentences.
        indexes = [
            models.Index(fields=["-id"], condition=~Q(kind="rating"), name="annotation_settled")
        ]
        triggers = [pgtrigger.Protect(name="never_edited", operation=pgtrigger.Update)]

    @cached_property
    def choices(self) -> set[Choice]:
        return {Choice(mark.unit, mark.key) for mark in self.marks.all()}

    def choices_on(self, item: Item) -> set[Choice]:
        """Return the choices on the item's present sentences, which may have been split since."""
        return carry_over(self.choices, self.spans, item.spans)


class Mark(models.Model):
    """One label on one sentence. Only the most specific keys are stored."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, db_index=False, related_name="marks")
    unit = models.PositiveSmallIntegerField()
    key = models.CharField(max_length=200)

    from_posts = FromPosts(unrelated="key")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["annotation", "unit", "key"], name="one_per_mark")
        ]
        # Everything that was given one label, or its subtypes.
        indexes = [
            models.Index(fields=["key"], opclasses=["varchar_pattern_ops"], name="mark_by_key")
        ]
        triggers = [pgtrigger.Protect(name="never_edited", operation=pgtrigger.Update)]

    @classmethod
    def under(cls, key: str) -> models.QuerySet[Mark]:
        """The marks of a label and of its subtypes."""
        return cls.objects.filter(Q(key=key) | Q(key__startswith=f"{key}."))


class Prediction(models.Model):
    """The latest model's view of an item. A seat records what its rater was shown."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="prediction")
    source = models.CharField(max_length=60)  # Which model: "starter", "model:7", "llm:2".
    spans = models.JSONField()
    suggestions = models.JSONField()  # [[unit, key], ...]
    chains = models.JSONField(null=True)
    scores = models.JSONField(default=list)  # For each unit, {key: probability}.
    reasons = models.JSONField(default=list)  # For each unit, a language model's explanation.
    failure = models.CharField(max_length=30, blank=True)  # Why a language model gave no labels.

    # For a timeline: [{"post", "score", "distortions"}] in order, and the post of the first alarm.
    curve = models.JSONField(default=list)
    alarm = models.BigIntegerField(null=True)

    from_posts = FromPosts(
        prose="reasons", coded="spans suggestions chains scores curve", unrelated="source failure"
    )

    class Meta:
        # The overview's count of what a language model did not answer.
        indexes = [
            models.Index(fields=["item"], condition=~Q(failure=""), name="prediction_failed")
        ]

    def choices_on(self, item: Item) -> set[Choice]:
        suggested = {Choice(*pair) for pair in self.suggestions}
        return carry_over(suggested, self.spans, item.spans)


class Question(models.Model):
    class Kind(models.TextChoices):
        QUESTION = "question", _("Question")
        BREAK = "break", _("Wrong sentence break")

    item = models.ForeignKey(Item, models.CASCADE, related_name="questions")
    asker = models.ForeignKey(User, models.PROTECT, related_name="questions")
    kind = models.CharField(max_length=10, choices=Kind)
    span = models.JSONField()  # The sentence that it is about.
    proposed = models.JSONField(null=True)  # The sentences that the asker would make of `span`.
    text = models.TextField(blank=True)
    answer = models.TextField(blank=True)
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    from_posts = FromPosts(prose="text answer", coded="span proposed", counted_as="questions")

    @property
    def sentence(self) -> str:
        return self.item.post.text[self.span[0] : self.span[1]]

    @property
    def proposed_sentences(self) -> list[str]:
        return [self.item.post.text[start:end] for start, end in self.proposed or []]
