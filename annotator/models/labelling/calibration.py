"""Training raters."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.models.accounts.people import User
from annotator.models.labelling.items import Item
from annotator.models.privacy.derived import FromPosts
from annotator.models.studies.studies import Study


class Gold(models.Model):
    """An adjudicated item whose final labels raters are measured against.

    It is paused while the item has no final labels that a senior decided.
    """

    class Use(models.TextChoices):
        PRACTICE = "practice", _("Practice, with feedback")
        QUALIFYING = "qualifying", _("Qualifying round")
        MIXED = "gold", _("Mixed into normal work")

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="gold")
    study = models.ForeignKey(Study, models.CASCADE, related_name="gold")
    use = models.CharField(max_length=12, choices=Use)
    explanation = models.TextField()

    from_posts = FromPosts(prose="explanation")


class Qualification(models.Model):
    EXCUSED = 0  # The attempt of someone whom a senior has let off the round.

    study = models.ForeignKey(Study, models.CASCADE, db_index=False, related_name="qualifications")
    rater = models.ForeignKey(User, models.PROTECT, related_name="qualifications")
    attempt = models.PositiveSmallIntegerField()
    score = models.FloatField(null=True)
    has_passed = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "rater", "attempt"], name="one_per_attempt")
        ]


class CalibrationRound(models.Model):
    """Every rater labels the same items. They are ordinary items with more seats."""

    study = models.ForeignKey(Study, models.CASCADE, db_index=False, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    items = models.ManyToManyField(Item, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_per_round")]
