from collections.abc import Sequence
from typing import TypedDict

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotator.domain.pathways.parts import Place
from annotator.models.accounts.people import User
from annotator.models.labelling.items import Item
from annotator.models.privacy.derived import FromPosts


class StoredFlag(TypedDict):
    """The checker's `Flag`."""

    kind: str
    start: int
    end: int
    evidence: Sequence[int] | None  # [sentence, start, end]


class CheckedStatement(TypedDict):
    text: str
    cites: list[int]  # Positions in the summary's basis.
    support: float
    flags: list[StoredFlag]


class Summary(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        SIGNED = "signed", _("Signed")
        IMPORTED = "imported", _("Imported")
        STALE = "stale", _("Out of date")
        FAILED = "failed", _("Failed")
        # A person's text whose part has no sentence left. It returns if the same sentences do.
        RETIRED = "retired", _("Retired")

    EDITED = "edited"  # A `source`.

    item = models.ForeignKey(Item, models.CASCADE, related_name="summaries")
    chain = models.PositiveSmallIntegerField(default=0, db_default=0)  # Its position, from 0.
    part = models.CharField(max_length=60, blank=True)  # A root label's key; "" for the whole post.
    state = models.CharField(max_length=10, choices=State)
    basis = models.JSONField(default=list)  # The sentences that it rests on, with their labels.
    text = models.TextField(blank=True)
    drafted = models.JSONField(default=list)  # The summariser's own statements, kept through edits.
    statements = models.JSONField(null=True)  # `CheckedStatement`s. Null until checked.
    source = models.CharField(max_length=60, blank=True)  # The summariser, or EDITED.
    failure = models.CharField(max_length=30, blank=True)
    revision = models.PositiveIntegerField(default=1, db_default=1)
    signed_by = models.ForeignKey(User, models.PROTECT, null=True, db_index=False, related_name="+")
    signed_at = models.DateTimeField(null=True)

    from_posts = FromPosts(
        prose="text drafted.text statements.text",
        coded="basis",
        unrelated="part source failure",
        counted_as="summaries",
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["item", "chain", "part"],
                condition=~Q(state="retired"),
                name="one_per_place",
            )
        ]

    @property
    def place(self) -> Place:
        return Place(self.chain, self.part)

    @property
    def is_a_persons(self) -> bool:
        is_a_draft = self.state in (self.State.DRAFT, self.State.FAILED)
        return self.source == self.EDITED or not is_a_draft
