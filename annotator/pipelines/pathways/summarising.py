"""Drafting the summaries of final items, and keeping each beside the sentences that it is about."""

from typing import NamedTuple, TypedDict

from annotator.actions.operations.jobs import enqueue
from annotator.actions.pathways import CHECK, DUE
from annotator.domain.pathways.parts import Basis, Pathway, Place
from annotator.models import Annotation, Item, Summary
from annotator.pipelines.explaining import explained
from annotator.pipelines.operations.running import Run
from annotator.pipelines.pathways.summarisers import summariser_for, text_of, whole_drafts
from annotator.pipelines.privacy.masking import masked_about
from annotator.queries.pathways import final_pathway, for_pathways, pathway_in
from inference.summaries.interface import Draft, Passage

State = Summary.State
BATCH = 100


class Summarised(TypedDict):
    summarised: int


class Seating(NamedTuple):
    """Where an item's summaries belong, now that its labels or chains may have changed."""

    fitting: dict[Place, Summary]  # They rest on exactly that part's sentences.
    outdated: dict[Place, Summary]
    homeless: list[Summary]

    def lacks_a_draft(self, place: Place) -> bool:
        """What a person wrote or signed is never overwritten."""
        outdated = self.outdated.get(place)
        return place not in self.fitting and not (outdated and outdated.is_a_persons)


def summarise(run: Run) -> Summarised:
    study = run.study
    due = study.items.filter(**DUE)
    if study.tree.level != "sentence":
        due.update(needs_summary=False)
    total, done = due.count(), 0
    loaded = for_pathways(due).prefetch_related("summaries")
    while items := list(loaded.order_by("-final_at")[:BATCH]):
        run.progress(done, max(total, done + len(items)))
        drafts = _drafts(run, items)
        with run.writing():
            # Read again under the lock: a senior may have changed labels or text meanwhile.
            locked = loaded.filter(pk__in=[item.pk for item in items]).select_for_update(
                of=["self"], no_key=True
            )
            settled = [
                item.pk
                for item in locked.order_by("pk")
                if _bring_up_to_date(item, drafts, study.summariser)
            ]
            Item.objects.filter(pk__in=settled).update(needs_summary=False)
            if Summary.objects.filter(
                item__in=settled, state=State.DRAFT, statements__isnull=True
            ).exists():
                enqueue(CHECK, study)
        done += len(items)
    return {"summarised": done}


def _key(item: Item, passage: Passage) -> tuple[int, str]:
    return item.pk, str(passage)


def _drafts(run: Run, items: list[Item]) -> dict[tuple[int, str], Draft]:
    wanted = []
    for item in items:
        pathway = final_pathway(item)
        places = filter(_seating(item, pathway).lacks_a_draft, pathway.parts)
        wanted += [(item, pathway.passage(place)) for place in places]
    with explained():
        summariser = summariser_for(run.study, run.study.summariser, run.job.created_by)
        drafts = whole_drafts(summariser, [passage for _, passage in wanted])
    return {
        _key(item, passage): _masked(draft, item, passage)
        for (item, passage), draft in zip(wanted, drafts, strict=True)
    }


def _masked(draft: Draft, item: Item, passage: Passage) -> Draft:
    """A model may write a name that it was never shown."""
    statements = [
        one._replace(text=masked_about(item.post, one.text))
        if one.text not in passage.sentences
        else one
        for one in draft.statements
    ]
    return draft._replace(statements=statements)


def _basis_of(summary: Summary, item: Item) -> Basis:
    """An imported summary rests on the labels that came with it."""
    if summary.state != State.IMPORTED or summary.basis:
        return summary.basis
    imported = item.annotations.filter(kind=Annotation.Kind.IMPORTED).order_by("pk").first()
    return pathway_in(imported, item).bases.get(summary.place, [])


def _seating(item: Item, pathway: Pathway) -> Seating:
    """A summary follows its sentences, so a signature outlives a renumbering of the chains."""
    seating = Seating({}, {}, [])
    summaries = [summary for summary in item.summaries.all() if summary.part]
    moved = []
    for summary in sorted(summaries, key=lambda one: (not one.is_a_persons, -one.pk)):
        summary.basis = _basis_of(summary, item)
        places = [
            place
            for place, basis in pathway.bases.items()
            if (place.part, basis) == (summary.part, summary.basis) and place not in seating.fitting
        ]
        if places:
            seating.fitting[summary.place if summary.place in places else places[0]] = summary
        else:
            moved.append(summary)
    for summary in moved:
        is_free = summary.place in pathway.parts and summary.place not in seating.fitting
        if is_free and summary.state != State.RETIRED:
            seating.outdated[summary.place] = summary
        else:
            seating.homeless.append(summary)
    return seating


def _bring_up_to_date(item: Item, drafts: dict[tuple[int, str], Draft], source: str) -> bool:
    """Return False, with nothing changed, if the item now needs other drafts than these."""
    pathway = final_pathway(item)
    seating = _seating(item, pathway)
    lacking = {
        place: drafts.get(_key(item, pathway.passage(place)))
        for place in filter(seating.lacks_a_draft, pathway.parts)
    }
    if None in lacking.values():
        return False
    # Above all that the item has had, so that no open page can sign what moves into its place.
    revision = 1 + max((summary.revision for summary in item.summaries.all()), default=0)
    moving = {
        place: summary
        for place, summary in seating.fitting.items()
        if place != summary.place or summary.state in (State.STALE, State.RETIRED)
    }
    stale = [summary for summary in seating.outdated.values() if summary.is_a_persons]
    for summary in [*seating.homeless, *moving.values(), *stale]:
        state = State.STALE if summary in stale else State.RETIRED
        Summary.objects.filter(pk=summary.pk).update(state=state, basis=summary.basis)
    if unwanted := [summary.pk for summary in seating.homeless if not summary.is_a_persons]:
        Summary.objects.filter(pk__in=unwanted).delete()
    for place, summary in moving.items():
        summary.chain, summary.state, summary.revision = place.chain, _restored(summary), revision
        summary.save()
    for place, draft in lacking.items():
        assert draft
        summary = seating.outdated.get(place) or Summary(item=item, **place._asdict())
        summary.revision, summary.source = revision, source
        _store(summary, pathway, draft)
    return True


def _restored(summary: Summary) -> str:
    if summary.state not in (State.STALE, State.RETIRED):
        return summary.state
    if summary.signed_by_id:
        return State.SIGNED
    return State.DRAFT if summary.source == Summary.EDITED else State.IMPORTED


def _store(summary: Summary, pathway: Pathway, draft: Draft) -> None:
    summary.state = State.FAILED if draft.failure else State.DRAFT
    summary.basis, summary.failure = pathway.bases[summary.place], draft.failure
    summary.text = text_of(draft, pathway.language)
    summary.drafted = [statement._asdict() for statement in draft.statements]
    # Whole quoted sentences need no check, so the default summariser loads no model.
    sentences = pathway.passage(summary.place).sentences
    is_quoted = all(text in sentences for text, _ in draft.statements)
    summary.statements = (
        [entry | {"support": 1, "flags": []} for entry in summary.drafted] if is_quoted else None
    )
    summary.save()
