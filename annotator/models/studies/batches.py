"""Who labels which posts."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.models.accounts.people import Membership, User
from annotator.models.labelling.items import Item
from annotator.models.privacy.derived import FromPosts
from annotator.models.studies.studies import Study


class Batch(models.Model):
    class Method(models.TextChoices):
        RANDOM = "random", _("At random")
        STRATIFIED = "stratified", _("At random, equally from each group")
        SEARCH = "search", _("From a search")
        DECLARED = "declared", _("Imported as a random sample")

    study = models.ForeignKey(Study, models.CASCADE, related_name="batches")
    name = models.CharField(max_length=255)
    method = models.CharField(max_length=10, choices=Method)
    stratum = models.TextField(blank=True)  # The column whose values are the groups.
    # Later items had no chance of being drawn. None where the sample was drawn outside Pathways.
    drawn_until = models.BigIntegerField(null=True)
    items = models.ManyToManyField(Item, related_name="batches")
    raters = models.ManyToManyField(User, related_name="+")
    double_share = models.FloatField(null=True)
    due_on = models.DateField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    size: int  # These two come with `counted_batches`.
    settled: int

    from_posts = FromPosts(unrelated="name stratum")


class UnreadLanguage(models.Model):
    """A member is given no post in this language."""

    class Language(models.TextChoices):
        CHINESE = "zh", "中文"
        ENGLISH = "en", "English"
        SPANISH = "es", "Español"

    member = models.ForeignKey(
        Membership, models.CASCADE, db_index=False, related_name="unread_languages"
    )
    language = models.CharField(max_length=2, choices=Language)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "language"], name="one_per_unread_language")
        ]
