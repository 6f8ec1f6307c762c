from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotator.models.privacy.derived import FromPosts
from annotator.models.studies.projects import Project
from annotator.models.studies.studies import Study


class Split(models.TextChoices):
    TRAIN = "train", _("Training")
    VALIDATION = "validation", _("Validation")
    TEST = "test", _("Test")


class Author(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="authors")
    pseudonym = models.CharField(max_length=32)
    handle = models.BinaryField()  # Encrypted.
    split = models.CharField(max_length=10, choices=Split)  # For posts whose file names none.

    from_posts = FromPosts(coded="pseudonym handle", ends_with="posts", counted_as="authors")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "pseudonym"], name="one_per_pseudonym")
        ]


class Post(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="posts")
    author = models.ForeignKey(Author, models.CASCADE, null=True, related_name="posts")
    external_id = models.TextField(blank=True)
    # A keyed digest of id, author, date and text: what makes a row a duplicate.
    fingerprint = models.UUIDField()
    text_digest = models.UUIDField()  # Keeps the same text on one side of the split.
    original = models.BinaryField()  # Encrypted.
    text = models.TextField(blank=True)  # Masked; empty until the post is screened.
    language = models.CharField(max_length=2, blank=True)
    split = models.CharField(max_length=10, choices=Split)
    written_at = models.DateTimeField(null=True)
    extra = models.JSONField(
        default=dict
    )  # Keyed digests of the file's other columns, to search by.
    original_extra = models.BinaryField(null=True)  # Those columns, encrypted.
    risk = models.FloatField(null=True)  # None is unscored, which is never low.
    is_flagged = models.BooleanField(default=False, db_default=False)

    # Only for a turn of a conversation.
    conversation = models.UUIDField(null=True)
    turn = models.PositiveIntegerField(null=True)  # From 1.
    speaker = models.TextField(default="", db_default="")  # A role, or a named person's pseudonym.
    # In a comment thread: the external id of the turn answered, or "" for the thread's opening.
    replies_to = models.TextField(null=True)  # noqa: DJ001

    from_posts = FromPosts(
        prose="text",
        coded="external_id original original_extra extra language speaker replies_to",
        counted_as="posts",
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "fingerprint"], name="one_per_fingerprint")
        ]
        indexes = [
            models.Index(fields=["project", "id"], condition=Q(risk=None), name="post_unscored"),
            models.Index(fields=["text_digest"], name="post_by_text"),
            models.Index(
                fields=["conversation", "turn"],
                condition=Q(conversation__isnull=False),
                name="post_by_turn",
            ),
            # Walking up a comment thread.
            models.Index(
                fields=["conversation", "external_id"],
                condition=Q(replies_to__isnull=False),
                name="post_in_thread",
            ),
        ]


class ContextSpeaker(models.Model):
    """A speaker whose turns this study shows as context, and does not label."""

    study = models.ForeignKey(
        Study, models.CASCADE, db_index=False, related_name="context_speakers"
    )
    speaker = models.TextField()  # As in `Post.speaker`.

    from_posts = FromPosts(unrelated="speaker")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "speaker"], name="one_per_speaker")]
