import hashlib
import json
import time
from functools import lru_cache
from typing import Any
from uuid import UUID, uuid4

import pgtrigger
from django.db import models
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from annotator.domain.pathways.chains import can_chain
from annotator.domain.studies.schemes import SchemeTree, in_language, parse_scheme
from annotator.models.privacy.derived import FromPosts
from annotator.models.studies.projects import Project

# A published version changes only when a quoted post is masked or erased. Other processes
# learn of that this much later.
TREE_SECONDS = 10


class Scheme(models.Model):
    """One version of a study's labels and guide."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    project = models.ForeignKey(Project, models.CASCADE, related_name="schemes")
    name = models.CharField(max_length=60)
    version = models.PositiveIntegerField(default=1)
    document = models.JSONField()
    note = models.TextField(blank=True)  # What raters should know about this version.
    successors = models.JSONField(default=dict)  # For each retired key, those that take over.
    published_at = models.DateTimeField(null=True)

    # Quotation.redact follows the examples.
    from_posts = FromPosts(custom="document", unrelated="name note successors")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name", "version"], name="one_per_version")
        ]
        triggers = [
            pgtrigger.Protect(
                name="published_never_changes",
                operation=pgtrigger.Update,
                condition=pgtrigger.Q(old__published_at__isnull=False),
            )
        ]

    @property
    def tree(self) -> SchemeTree:
        return published_tree(self.pk) if self.published_at else parse_scheme(self.document)

    @property
    def checksum(self) -> str:
        content = json.dumps([self.document, self.successors], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:16]


def published_tree(scheme_id: UUID) -> SchemeTree:
    return cached_tree(scheme_id, time.monotonic() // TREE_SECONDS)


@lru_cache(maxsize=64)
def cached_tree(scheme_id: UUID, period: float) -> SchemeTree:
    return parse_scheme(Scheme.objects.get(pk=scheme_id).document)


class Study(models.Model):
    class SuggestionProblem(models.TextChoices):
        NO_ENCODER = "no_encoder"  # The sentence encoder could not be downloaded.
        NO_MODEL = "no_model"  # The scheme has no starter model, and none is promoted.
        FAILED = "failed"

    class Summariser(models.TextChoices):
        EXTRACTIVE = "extractive", _("Key sentences, quoted word for word")
        LOCAL = "local", _("The summary model in use")
        LLM = "llm", _("The project’s language model")

    id = models.UUIDField(primary_key=True, default=uuid4)
    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")
    scheme = models.ForeignKey(Scheme, models.RESTRICT, related_name="+")  # The current version.
    is_timeline = models.BooleanField(default=False)  # Its scheme's level, for SQL to see.
    raters_per_item = models.PositiveSmallIntegerField(default=2)
    shows_suggestions = models.BooleanField(default=True)
    # The share of seats that get no suggestions, to measure how far the model leads raters.
    holdback_share = models.FloatField(default=0)
    # With a strategy, the project's language model suggests labels instead of the model in use.
    llm_strategy = models.CharField(max_length=30, blank=True)
    summariser = models.CharField(max_length=10, choices=Summariser, default=Summariser.EXTRACTIVE)
    orders_queue = models.BooleanField(default=False)  # By what a model would learn most from.
    retrain_after = models.PositiveIntegerField(default=0)  # New finals; 0 for never.
    records_chains = models.BooleanField(default=True, db_default=True)  # If its scheme has any.
    requires_pass = models.BooleanField(default=False)
    pass_mark = models.FloatField(default=0.7)
    gold_share = models.FloatField(default=0.05)
    suggestion_problem = models.CharField(max_length=12, choices=SuggestionProblem, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    role: Any  # The visitor's, set by `access_study`.
    from_posts = FromPosts(unrelated="llm_strategy")

    @classmethod
    def firsts(cls) -> models.QuerySet[Study]:
        """Each project's `first_study`."""
        firsts = cls.objects.order_by("project", "created_at").distinct("project")
        return cls.objects.filter(pk__in=firsts.values("pk"))

    @property
    def tree(self) -> SchemeTree:
        return published_tree(self.scheme_id)

    @property
    def has_chains(self) -> bool:
        return self.records_chains and can_chain(self.tree)

    @property
    def title(self) -> str:
        return in_language(self.tree.title, get_language())
