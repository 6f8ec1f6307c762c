from typing import Any

from django.db import models

from annotator.models.labelling.items import Item
from annotator.models.privacy.derived import FromPosts, Redaction
from annotator.models.studies.projects import Project
from annotator.models.studies.studies import Study


class Analysis(models.Model):
    """The last result of some long arithmetic, so that its page opens at once. No post text."""

    class Kind(models.TextChoices):
        AGREEMENT = "agreement"
        FINDINGS = "findings"
        ESTIMATE = "estimate"
        CSV = "csv"  # These three are the wide table, as a file.
        EXCEL = "xlsx"
        SPSS = "sav"

    study = models.ForeignKey(Study, models.CASCADE, db_index=False, related_name="analyses")
    kind = models.CharField(max_length=10, choices=Kind)
    figures: Any = models.JSONField(null=True)  # Its shape goes by `kind`.
    content = models.BinaryField(null=True)
    stamp = models.TextField()  # How the study stood when it was made.
    counted_at = models.DateTimeField()

    from_posts = FromPosts(custom="figures content", unrelated="stamp")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "kind"], name="one_analysis_per_kind")
        ]

    @classmethod
    def redact(cls, redaction: Redaction) -> int:
        """An erased author may be a row of a table, or the fifth of a group."""
        if not redaction.hide:
            cls.objects.filter(study__project=redaction.project_id).delete()
        return 0


class Variable(models.Model):
    """An imported column that an admin has released for analysis. Its values stay with the posts."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="variables")
    name = models.TextField()

    from_posts = FromPosts(unrelated="name")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_per_column")]


class ModelLabels(models.Model):
    """What the corpus estimate's model made of a post, without having learnt from its author."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="+")
    keys = models.JSONField()

    from_posts = FromPosts(coded="keys")
