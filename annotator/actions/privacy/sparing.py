"""A project's never-mask list."""

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.operations.jobs import JobKind, enqueue, enqueue_where_due
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.domain.privacy.masking import MASK
from annotator.models import Project, Study, User
from annotator.models.privacy.masks import MOST_MASKED_LENGTH, NeverMasked

FOLLOW = JobKind("privacy.follow_never_masked", gettext_noop("Applying the never-mask list"))
MOST_SPARED = 500


@transaction.atomic
def set_never_masked(project: Project, words: str, *, is_wanted: bool, actor: User) -> None:
    """Put words on the list or take them off. A job then changes the posts that have them."""
    require(actor, project.pk, Right.REVEAL)
    words = " ".join(words.lower().split())
    if not 0 < len(words) <= MOST_MASKED_LENGTH or MASK in words:
        raise Refusal(gettext_noop("Type a word or phrase of at most 200 characters."))
    entry = project.never_masked.select_for_update().filter(words=words).first()
    if is_wanted == bool(entry and entry.is_wanted):
        return
    if not entry and project.never_masked.count() >= MOST_SPARED:
        raise Refusal(gettext_noop("The list can hold %(most)s entries at most."), most=MOST_SPARED)
    entry, _ = project.never_masked.update_or_create(
        words=words, defaults={"is_wanted": is_wanted, "is_applied": False}
    )
    record(
        "never_mask.added" if is_wanted else "never_mask.removed",
        entry,
        actor=actor,
        project_id=project.pk,
    )
    enqueue(FOLLOW, project.first_study)


def request_due_sparing() -> None:
    unapplied = NeverMasked.objects.filter(project=OuterRef("project"), is_applied=False)
    enqueue_where_due(FOLLOW, Study.firsts().filter(Exists(unapplied)))
