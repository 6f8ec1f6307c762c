from django.db import models

from annotator.models.studies.studies import Study


class AgreementCount(models.Model):
    """The last full recount, so that the page opens at once."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="agreement")
    figures = models.JSONField()
    stamp = models.CharField(max_length=60)  # What had been submitted when it was made.
    counted_at = models.DateTimeField()
