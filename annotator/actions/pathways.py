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
from annotator.domain.pathways.parts import Pathway, Place
from annotator.models import Item, Job, Study, Summary, User
from annotator.queries.pathways import final_pathway, is_out_of_date, present_summaries
from annotator.queries.privacy.masks import with_hand_masks
from inference.summaries.faithfulness.omissions import omissions

SUMMARISE = JobKind(
    "pathways.summarise",
    gettext_noop("Drafting summaries"),
    asks_llm=lambda study: study.summariser == Study.Summariser.LLM,
)
CHECK = JobKind("pathways.check", gettext_noop("Checking summaries"), Job.Queue.MODELS)
# A reopened post keeps its mark, and its summaries, until it is final again.
DUE = {"needs_summary": True, "state": Item.State.FINAL}


class StaleSummary(Conflict):
    def __init__(self) -> None:
        super().__init__(gettext_noop("This summary or its labels have changed. Read it again."))


def request_due_summaries() -> None:
    """Found by the sweeper, so that submitting a post never waits for the broker."""
    due = Item.objects.filter(study=OuterRef("pk"), **DUE)
    enqueue_where_due(SUMMARISE, Study.objects.filter(Exists(due)))


def _lock(item: Item, place: Place, based_on: int, actor: User) -> tuple[Summary, Pathway]:
    require(actor, item.study.project_id, Right.REVIEW)
    item = lock_item(item.pk, item.study)
    pathway = final_pathway(item)
    summary = present_summaries(item).get(place) or Summary(
        item=item, revision=0, **place._asdict()
    )
    if place not in pathway.parts or summary.revision != based_on:
        raise StaleSummary
    summary.revision += 1
    return summary, pathway


def _audit(verb: str, summary: Summary, actor: User, **details: object) -> None:
    item = summary.item
    record(verb, summary, actor=actor, project_id=item.study.project_id, item_id=item.pk, **details)


@transaction.atomic
def redraft_summary(item: Item, part: str, *, chain: int = 0, based_on: int, actor: User) -> Job:
    summary, _ = _lock(item, Place(chain, part), based_on, actor)
    if summary.pk:
        _audit("summary.discarded", summary, actor)
        summary.state, summary.basis, summary.source = Summary.State.DRAFT, [], ""
        summary.text, summary.statements, summary.signed_by, summary.signed_at = "", [], None, None
        summary.save()
    Item.objects.filter(pk=item.pk).update(needs_summary=True)
    return enqueue(SUMMARISE, item.study)


@transaction.atomic
def edit_summary(
    item: Item, part: str, text: str, *, chain: int = 0, based_on: int, actor: User
) -> Summary:
    """An edit undoes a signature, and is checked like any draft. Names are masked beforehand."""
    summary, pathway = _lock(item, Place(chain, part), based_on, actor)
    # Again under the lock, for a word that was masked by hand a moment ago.
    summary.text = with_hand_masks(summary.item.post, checked_text(text))
    if not summary.text:
        raise Refusal(gettext_noop("Write the summary first."))
    summary.state, summary.source = Summary.State.DRAFT, Summary.EDITED
    summary.basis = pathway.bases[summary.place]
    summary.statements, summary.failure, summary.signed_by, summary.signed_at = None, "", None, None
    summary.save()
    _audit("summary.edited", summary, actor)
    enqueue(CHECK, item.study)
    return summary


@transaction.atomic
def sign_summary(
    item: Item,
    part: str,
    *,
    chain: int = 0,
    confirmed: Set[int],
    may_omit: Set[int] = frozenset(),
    based_on: int,
    actor: User,
) -> Summary:
    """`confirmed` holds the positions of the doubtful statements that the signer finds right, and
    `may_omit` those of the sentences, in the summary's basis, that they find it need not repeat.
    """
    summary, pathway = _lock(item, Place(chain, part), based_on, actor)
    if summary.state != Summary.State.DRAFT or is_out_of_date(summary, pathway):
        raise StaleSummary
    if summary.statements is None:
        raise Conflict(gettext_noop("The summary is still being checked. Try again in a moment."))
    flagged = {at for at, statement in enumerate(summary.statements) if statement["flags"]}
    if flagged - confirmed:
        raise Refusal(gettext_noop("Confirm or correct each doubtful statement before you sign."))
    omitted = {at for at, _ in omissions(summary.text, pathway.passage(summary.place))}
    if omitted - may_omit:
        raise Refusal(gettext_noop("Add or confirm what the summary leaves out before you sign."))
    summary.state = Summary.State.SIGNED
    summary.signed_by, summary.signed_at = actor, timezone.now()
    summary.save()
    _audit("summary.signed", summary, actor, confirmed=sorted(flagged), omitted=sorted(omitted))
    return summary


def note_saved(item: Item, kind: str, *, actor: User) -> None:
    """A file takes a post's words out of Pathways, as an export does."""
    project_id = item.study.project_id
    record("pathway.saved", item, actor=actor, project_id=project_id, item_id=item.pk, format=kind)
