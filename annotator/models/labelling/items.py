from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotator.models.posts.posts import Post
from annotator.models.privacy.derived import FromPosts
from annotator.models.studies.studies import Study


class Item(models.Model):
    """A post in a study. In a timeline study, the post stands for all of its author's."""

    class State(models.TextChoices):
        SCREENING = "screening", _("Being prepared")
        OPEN = "open", _("Being labelled")
        DISPUTED = "disputed", _("Waiting for a senior")
        FINAL = "final", _("Final")
        SET_ASIDE = "set_aside", _("Set aside")
        CONTEXT = "context", _("Context only")

    class Dispute(models.TextChoices):
        PARENT = "parent", _("Different label")
        SUBTYPE = "subtype", _("Different subtype")
        ONSET = "onset", _("Different first message")
        SKIPPED = "skipped", _("Skipped by raters")
        REOPENED = "reopened", _("Reopened")
        UNFILLED = "unfilled", _("No rater left")
        BREAKS = "breaks", _("Sentence breaks changed")
        NEWS = "news", _("New flagged messages")
        CHAINS = "chains", _("Different chains")

    study = models.ForeignKey(Study, models.CASCADE, db_index=False, related_name="items")
    post = models.ForeignKey(Post, models.CASCADE, db_index=False, related_name="items")
    state = models.CharField(
        max_length=10,
        choices=State,
        default=State.SCREENING.value,
        db_default=State.SCREENING.value,
    )
    # The sentences, as [start, end] in code points; one span where the whole post is labelled.
    # Screening fills them in unless the import did.
    spans = models.JSONField(default=list, db_default=[])
    priority = models.IntegerField(default=0, db_default=0)
    # Queuing an item again starts a new round, in which earlier answers no longer count.
    round = models.PositiveSmallIntegerField(default=1, db_default=1)
    dispute = models.CharField(
        max_length=10, choices=Dispute, default="", db_default="", blank=True
    )
    final = models.ForeignKey(
        "Annotation", models.SET_NULL, null=True, db_index=False, related_name="final_of"
    )
    final_at = models.DateTimeField(null=True)
    # Set whenever the final labels or the sentences change.
    needs_summary = models.BooleanField(default=False, db_default=False)

    # These two go first in screening: a few posts just sent, and a timeline with new messages.
    is_urgent = models.BooleanField(default=False, db_default=False)
    has_news = models.BooleanField(default=False, db_default=False)

    from_posts = FromPosts(coded="spans")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "study"], name="one_item_per_post")]
        indexes = [
            # Screening, the review queue and the dashboard's counts.
            models.Index(fields=["study", "state", "id"], name="item_by_state"),
            models.Index(
                fields=["study", "-is_urgent", "id"],
                condition=Q(state="screening") | Q(has_news=True),
                name="item_to_screen",
            ),
            # Retraining, and the stamp on a count of agreement.
            models.Index(
                fields=["study", "final_at"],
                condition=Q(final_at__isnull=False),
                name="item_by_final_at",
            ),
            models.Index(fields=["final"], condition=Q(final__isnull=False), name="item_by_final"),
            models.Index(
                fields=["study"], condition=Q(needs_summary=True), name="item_to_summarise"
            ),
        ]

    @property
    def was_sent_back(self) -> bool:
        """It has been final, so its raters may know the answer, and can no longer revise."""
        return self.dispute in (self.Dispute.REOPENED, self.Dispute.NEWS)

    @property
    def sentences(self) -> list[str]:
        return [self.post.text[start:end] for start, end in self.spans]
