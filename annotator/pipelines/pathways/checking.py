"""Checking written summaries against their sentences."""

from collections.abc import Sequence
from typing import TypedDict

from annotator.models import Summary
from annotator.models.pathways import CheckedStatement
from annotator.pipelines.operations.running import Run
from inference.sentences import sentences_of
from inference.summaries.faithfulness.check import Verdict, check_statements
from inference.summaries.interface import Passage, Statement

BATCH = 16


class Checked(TypedDict):
    checked: int


def check(run: Run) -> Checked:
    unchecked = Summary.objects.filter(
        item__study=run.study, state=Summary.State.DRAFT, statements__isnull=True
    )
    total, done = unchecked.count(), 0
    # Edits first, since a senior is waiting for those.
    while summaries := list(
        unchecked.select_related("item__post").order_by("source", "pk")[:BATCH]
    ):
        run.progress(done, max(total, done + len(summaries)))
        written = list(map(_statements_of, summaries))
        cases = [
            (statement.text, _passage_of(summary))
            for summary, statements in zip(summaries, written, strict=True)
            for statement in statements
        ]
        verdicts = iter(check_statements(cases))
        with run.writing():
            for summary, statements in zip(summaries, written, strict=True):
                Summary.objects.filter(pk=summary.pk, revision=summary.revision).update(
                    statements=[_checked(statement, next(verdicts)) for statement in statements]
                )
        done += len(summaries)
    return {"checked": done}


def _passage_of(summary: Summary) -> Passage:
    post = summary.item.post
    return Passage([post.text[start:end] for start, end, _ in summary.basis], post.language)


def _statements_of(summary: Summary) -> Sequence[Statement]:
    if summary.source == Summary.EDITED:
        return [Statement(text, ()) for text in sentences_of(summary.text)]
    return [Statement(**entry) for entry in summary.drafted]


def _checked(statement: Statement, verdict: Verdict) -> CheckedStatement:
    return {
        "text": statement.text,
        "cites": list(statement.cites or verdict.evidence),
        "support": round(verdict.support, 4),
        "flags": [
            {"kind": kind, "start": start, "end": end, "evidence": evidence}
            for kind, start, end, evidence in verdict.flags
        ],
    }
