from pathlib import Path
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotator.models.accounts.people import User
from annotator.models.datasets import Dataset
from annotator.models.labelling.items import Item
from annotator.models.operations.files import StoredFile
from annotator.models.posts.posts import Split
from annotator.models.privacy.derived import FromPosts, Redaction
from annotator.models.studies.studies import Study


class TrainedModel(models.Model):
    class Recipe(models.TextChoices):
        QUICK = "quick", _("Quick: seconds, for every few dozen corrections")
        BEST = "best", _("Best: up to half an hour on a laptop")
        PAPER = "paper", _("Paper: the published baseline, hours on a laptop")
        LSAN = "lsan", _("LSAN: the published attention network")
        SUMMARY = "summary", _("Summary: a summariser that learns from signed summaries")
        LORA = "lora", _("LoRA: a local chat model that learns to label")

    class Purpose(models.TextChoices):
        LABELS = "labels"
        SUMMARIES = "summaries"
        SERVING = "serving"  # A chat model, used through an endpoint that serves its folder.

    id = models.UUIDField(primary_key=True, default=uuid4)
    study = models.ForeignKey(Study, models.CASCADE, related_name="trained_models")
    number = models.PositiveIntegerField()
    purpose = models.CharField(max_length=10, choices=Purpose)
    recipe = models.CharField(max_length=10, choices=Recipe)
    dataset = models.ForeignKey(Dataset, models.RESTRICT, null=True)  # None if it was imported.
    # Seed, versions, seconds, energy, CO2, counts, curve and what the recipe chose.
    record = models.JSONField(default=dict)
    test = models.JSONField(null=True)
    saw_erased_posts = models.BooleanField(default=False)
    is_in_use = models.BooleanField(default=False)
    promoted_at = models.DateTimeField(null=True)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    from_posts = FromPosts(custom="files", unrelated="record test")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "number"], name="one_model_per_number"),
            models.UniqueConstraint(
                fields=["study", "purpose"], condition=Q(is_in_use=True), name="one_model_in_use"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.number} ({self.recipe})" if self.recipe else str(self.number)

    @property
    def files(self) -> StoredFile:
        return StoredFile(f"{self.study.project_id}/models/{self.pk}")

    @property
    def folder(self) -> Path:
        return self.files.local_folder()

    @property
    def source(self) -> str:
        return f"model:{self.number}"

    @classmethod
    def redact(cls, redaction: Redaction) -> int:
        """`best` also reads unlabelled posts, which are in no dataset."""
        if not redaction.hide and redaction.posts.filter(split=Split.TRAIN).exists():
            models = cls.objects.filter(study__project=redaction.project_id, recipe=cls.Recipe.BEST)
            models.update(saw_erased_posts=True)
        return 0


class Suspect(models.Model):
    """A final label that a cross-validated model disputes. A newer final label ends the doubt."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="suspects")
    final_id = models.BigIntegerField()
    unit = models.PositiveSmallIntegerField()
    doubted = models.JSONField()
    proposed = models.JSONField()
    confidence = models.FloatField()

    from_posts = FromPosts(coded="doubted proposed")
