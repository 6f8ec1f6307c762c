"""What people have decided about a project's masks."""

from django.db import models

from annotator.models.posts.posts import Author, Post
from annotator.models.privacy.derived import FromPosts, Redaction
from annotator.models.studies.projects import Project

MOST_MASKED_LENGTH = 200


class HandMask(models.Model):
    """Words that stay masked in all that an author writes, and in all that is written about it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="hand_masks")
    author = models.ForeignKey(Author, models.CASCADE, null=True, related_name="+")
    post = models.ForeignKey(
        Post, models.CASCADE, null=True, related_name="+"
    )  # If it has no author.
    words = models.BinaryField()  # Encrypted.

    from_posts = FromPosts(coded="words")


class EarlierMasks(models.Model):
    """Where a post's masks were before a change, since a file exported then may come back."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="earlier_masks")
    spans = models.JSONField()

    from_posts = FromPosts(coded="spans")


class NeverMasked(models.Model):
    """A word or phrase that the project's raters need, and that is no name there."""

    project = models.ForeignKey(
        Project, models.CASCADE, db_index=False, related_name="never_masked"
    )
    words = models.CharField(max_length=MOST_MASKED_LENGTH)
    is_wanted = models.BooleanField(default=True)  # If not, it goes once posts are masked again.
    is_applied = models.BooleanField(default=False)

    from_posts = FromPosts(custom="words")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "words"], name="one_per_phrase")]

    @classmethod
    def redact(cls, redaction: Redaction) -> int:
        """A mask by hand is the later and the safer judgement."""
        if hide := redaction.hide:
            for entry in cls.objects.filter(project=redaction.project_id):
                if hide(entry.words) != entry.words:
                    entry.delete()
        return 0
