"""Drafting the summaries of final items, and checking them against their sentences."""

from collections.abc import Sequence
from typing import Any

from annotator.actions.operations.jobs import enqueue
from annotator.actions.pathways import CHECK, EDITED
from annotator.domain.pathways import Basis
from annotator.domain.posts.sentences import sentences_of
from annotator.models import Item, Summary
from annotator.pipelines.explaining import explained
from annotator.pipelines.operations.running import Run
from annotator.pipelines.pathways.summarisers import summariser_for, text_of
from annotator.queries.pathways import final_parts
from inference.summaries.faithfulness.check import Verdict, check_statements
from inference.summaries.interface import Draft, Passage

State = Summary.State
BATCH = 100
CHECK_BATCH = 16


def _passage(item: Item, part: str, basis: Basis) -> Passage:
    return Passage([item.post.text[start:end] for start, end, _ in basis], item.post.language, part)


def summarise(run: Run) -> dict[str, Any]:
    study = run.study
    due = study.items.filter(needs_summary=True)
    if study.tree.level != "sentence":
        due.update(needs_summary=False)
    total, done = due.count(), 0
    loaded = due.select_related("post", "final").prefetch_related("summaries", "final__marks")
    while items := list(loaded.order_by("-final_at")[:BATCH]):
        run.progress(done, max(total, done + len(items)))
        wanted = [
            (item, part, basis)
            for item in items
            for part, basis in final_parts(item).items()
            if _needs_draft(item, part, basis)
        ]
        with explained():
            summariser = summariser_for(study, study.summariser, run.job.created_by)
            drafts = summariser.summarise([_passage(*entry) for entry in wanted])
        by_part = {
            (item.pk, part, str(basis)): draft
            for (item, part, basis), draft in zip(wanted, drafts, strict=True)
        }
        with run.writing():
            # Read again under the lock: a senior may have changed labels or text meanwhile.
            locked = loaded.filter(pk__in=[item.pk for item in items]).select_for_update(
                of=["self"], no_key=True
            )
            settled = [
                item.pk
                for item in locked.order_by("pk")
                if _bring_up_to_date(item, by_part, study.summariser)
            ]
            Item.objects.filter(pk__in=settled).update(needs_summary=False)
            if Summary.objects.filter(
                item__in=settled, state=State.DRAFT, statements__isnull=True
            ).exists():
                enqueue(CHECK, study)
        done += len(items)
    return {"summarised": done}


def _is_a_persons(summary: Summary) -> bool:
    return summary.source == EDITED or summary.state in (State.SIGNED, State.STALE, State.IMPORTED)


def _needs_draft(item: Item, part: str, basis: Basis) -> bool:
    existing = [summary for summary in item.summaries.all() if summary.part == part]
    return not any(_is_a_persons(summary) or summary.basis == basis for summary in existing)


def _bring_up_to_date(item: Item, drafts: dict[tuple[int, str, str], Draft], source: str) -> bool:
    """What a person wrote or signed is never overwritten. Return whether nothing is left to do."""
    parts = final_parts(item)
    existing = {summary.part: summary for summary in item.summaries.all()}
    for part, summary in existing.items():
        if part and summary.basis != parts.get(part):
            if _is_a_persons(summary):
                item.summaries.filter(part=part).update(state=State.STALE)
            elif part not in parts:
                item.summaries.filter(part=part).delete()
    for part, basis in parts.items():
        if _needs_draft(item, part, basis):
            if not (draft := drafts.get((item.pk, part, str(basis)))):
                return False
            _store(
                existing.get(part) or Summary(item=item, part=part, revision=0),
                basis,
                draft,
                source,
            )
    return True


def _store(summary: Summary, basis: Basis, draft: Draft, source: str) -> None:
    sentences = _passage(summary.item, summary.part, basis).sentences
    summary.state = State.FAILED if draft.failure else State.DRAFT
    summary.basis, summary.source, summary.failure = basis, source, draft.failure
    summary.text = text_of(draft, summary.item.post.language)
    summary.drafted = [statement._asdict() for statement in draft.statements]
    # Whole quoted sentences need no check, so the default summariser loads no model.
    is_quoted = all(text in sentences for text, _ in draft.statements)
    summary.statements = (
        [entry | {"support": 1, "flags": []} for entry in summary.drafted] if is_quoted else None
    )
    summary.revision += 1
    summary.save()


def check(run: Run) -> dict[str, Any]:
    unchecked = Summary.objects.filter(
        item__study=run.study, state=State.DRAFT, statements__isnull=True
    )
    total, done = unchecked.count(), 0
    # Edits first, since a senior is waiting for those.
    while summaries := list(
        unchecked.select_related("item__post").order_by("source", "pk")[:CHECK_BATCH]
    ):
        run.progress(done, max(total, done + len(summaries)))
        written = [_statements_of(summary) for summary in summaries]
        cases = [
            (entry["text"], _passage(summary.item, summary.part, summary.basis))
            for summary, entries in zip(summaries, written, strict=True)
            for entry in entries
        ]
        verdicts = iter(check_statements(cases))
        with run.writing():
            for summary, entries in zip(summaries, written, strict=True):
                statements = [checked_statement(entry, next(verdicts)) for entry in entries]
                Summary.objects.filter(pk=summary.pk, revision=summary.revision).update(
                    statements=statements
                )
        done += len(summaries)
    return {"checked": done}


def _statements_of(summary: Summary) -> Sequence[dict[str, Any]]:
    return (
        [{"text": text} for text in sentences_of(summary.text)]
        if summary.source == EDITED
        else summary.drafted
    )


def checked_statement(entry: dict[str, Any], verdict: Verdict) -> dict[str, Any]:
    return {
        "text": entry["text"],
        "cites": entry.get("cites") or verdict.evidence,
        "support": round(verdict.support, 4),
        "flags": [flag._asdict() for flag in verdict.flags],
    }
