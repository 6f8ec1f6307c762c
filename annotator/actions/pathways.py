"""Asking for summaries, editing them and signing them."""

from collections.abc import Set

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.labelling.settling import lock_item
from annotator.actions.operations.jobs import JobKind, enqueue, enqueue_where_due
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Conflict, Refusal
from annotator.domain.labelling.notes import checked_text
from annotator.domain.pathways import Basis
from annotator.models import Item, Job, Study, Summary, User
from annotator.queries.pathways import final_parts, is_out_of_date

SUMMARISE = JobKind("pathways.summarise", gettext_noop("Drafting summaries"))
CHECK = JobKind("pathways.check", gettext_noop("Checking summaries"), Job.Queue.MODELS)
EDITED = "edited"


class StaleSummary(Conflict):
    def __init__(self) -> None:
        super().__init__(gettext_noop("This summary or its labels have changed. Read it again."))


def request_due_summaries() -> None:
    """Found by the sweeper, so that submitting a post never waits for the broker."""
    due = Item.objects.filter(study=OuterRef("pk"), needs_summary=True)
    enqueue_where_due(SUMMARISE, Study.objects.filter(Exists(due)))


def _lock(item: Item, part: str, based_on: int, actor: User) -> tuple[Summary, dict[str, Basis]]:
    require(actor, item.study.project_id, Right.REVIEW)
    parts = final_parts(lock_item(item.pk))
    summary = item.summaries.filter(part=part).first() or Summary(item=item, part=part, revision=0)
    if part not in parts or summary.revision != based_on:
        raise StaleSummary
    summary.revision += 1
    return summary, parts


def _audit(verb: str, summary: Summary, actor: User, **details: object) -> None:
    item = summary.item
    record(verb, summary, actor=actor, project_id=item.study.project_id, item_id=item.pk, **details)


@transaction.atomic
def redraft_summary(item: Item, part: str, *, based_on: int, actor: User) -> Job:
    summary, _ = _lock(item, part, based_on, actor)
    if summary.pk:
        _audit("summary.discarded", summary, actor)
        summary.state, summary.basis, summary.source = Summary.State.DRAFT, [], ""
        summary.text, summary.statements, summary.signed_by, summary.signed_at = "", [], None, None
        summary.save()
    Item.objects.filter(pk=item.pk).update(needs_summary=True)
    return enqueue(SUMMARISE, item.study)


@transaction.atomic
def edit_summary(item: Item, part: str, text: str, *, based_on: int, actor: User) -> Summary:
    """An edit undoes a signature, and is checked like any draft."""
    summary, parts = _lock(item, part, based_on, actor)
    summary.text = checked_text(text)
    if not summary.text:
        raise Refusal(gettext_noop("Write the summary first."))
    summary.state, summary.basis, summary.source = Summary.State.DRAFT, parts[part], EDITED
    summary.statements, summary.failure, summary.signed_by, summary.signed_at = None, "", None, None
    summary.save()
    _audit("summary.edited", summary, actor)
    enqueue(CHECK, item.study)
    return summary


@transaction.atomic
def sign_summary(
    item: Item, part: str, *, confirmed: Set[int], based_on: int, actor: User
) -> Summary:
    """`confirmed` holds the positions of the flagged statements that the signer finds right."""
    summary, parts = _lock(item, part, based_on, actor)
    if summary.state != Summary.State.DRAFT or is_out_of_date(summary, parts):
        raise StaleSummary
    if summary.statements is None:
        raise Conflict(gettext_noop("The summary is still being checked. Try again in a moment."))
    flagged = {at for at, statement in enumerate(summary.statements) if statement["flags"]}
    if flagged - confirmed:
        raise Refusal(gettext_noop("Confirm or correct each doubtful statement before you sign."))
    summary.state, summary.signed_by, summary.signed_at = (
        Summary.State.SIGNED,
        actor,
        timezone.now(),
    )
    summary.save()
    _audit("summary.signed", summary, actor, confirmed=sorted(flagged))
    return summary
