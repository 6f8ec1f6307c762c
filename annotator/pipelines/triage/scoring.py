"""Scoring posts for suicide risk, and flagging those above the threshold."""

from collections.abc import Sequence
from typing import Any

from annotator.actions.operations.jobs import enqueue
from annotator.actions.triage.exposure import refresh_seats
from annotator.actions.triage.flags import Finding, raise_flags, withdraw_model_flags
from annotator.actions.triage.scoring import SCORE, TO_SCORE
from annotator.domain.choices import Span
from annotator.domain.posts.sentences import sentence_spans
from annotator.domain.studies.schemes import RISK_SCHEME, builtin_scheme
from annotator.models import Post, Project
from annotator.models.learning.embeddings import StoredVectors
from annotator.models.sql import bound_query
from annotator.pipelines.explaining import explained
from annotator.pipelines.learning.classifying import classifier_of
from annotator.pipelines.operations.running import Run
from annotator.queries.triage import risk_model
from inference.classifiers.starter import triage_starter

BATCH = 64
SHOWN_SENTENCES = 2

_STORE_RISKS = """
    UPDATE annotator_post SET risk = new.risk FROM unnest(%(ids)b::bigint[], %(risks)b::float[]) new(id, risk)
    WHERE annotator_post.id = new.id AND annotator_post.id = ANY(ARRAY(
        SELECT id FROM annotator_post WHERE id = ANY(%(ids)b::bigint[]) ORDER BY id FOR NO KEY UPDATE))
"""


def score_risk(run: Run, posts: Sequence[Post]) -> None:
    if not posts:
        return
    project = Project.objects.get(pk=run.study.project_id)
    chosen, cache = risk_model(project), StoredVectors(project.pk)

    def risks_of(texts: list[str]) -> list[float]:
        with explained():
            classifier = (
                classifier_of(chosen.model, builtin_scheme(RISK_SCHEME))
                if chosen.model
                else triage_starter()
            )
            assert classifier
            return classifier.predict_proba(texts, cache)[:, classifier.keys.index("high")].tolist()

    risks, threshold = risks_of([post.text for post in posts]), chosen.threshold(project)
    flagged = {
        post: sentence_spans(post.text)
        for post, risk in zip(posts, risks, strict=True)
        if risk >= threshold
    }
    parts = [post.text[a:b] for post, spans in flagged.items() if len(spans) > 1 for a, b in spans]
    part_risks = iter(risks_of(parts))
    findings = [
        Finding(
            post,
            ["model"],
            _worst([(next(part_risks), span) for span in spans]) if len(spans) > 1 else spans,
        )
        for post, spans in flagged.items()
    ]
    ids = [post.pk for post in posts]
    with run.writing():
        bound_query(_STORE_RISKS, {"ids": ids, "risks": risks})
        withdraw_model_flags([post.pk for post in posts if post.is_flagged and post not in flagged])
        raise_flags(project.pk, findings)
        refresh_seats(ids)


def _worst(scored: list[tuple[float, Span]]) -> list[Span]:
    ranked = sorted(scored, reverse=True)[:SHOWN_SENTENCES]
    return [span for risk, span in ranked if risk >= ranked[0][0] / 2]


def score_backlog(run: Run, rescores_after: int | None = None) -> dict[str, Any]:
    """Score what a command screened or, with `rescores_after`, every post after that one."""
    screened = run.study.project.posts.exclude(text="").only("text", "author", "is_flagged")
    due = screened.filter(TO_SCORE) if rescores_after is None else screened
    last, done = rescores_after or 0, 0
    while posts := list(due.filter(pk__gt=last).order_by("pk")[:BATCH]):
        run.progress(done)
        score_risk(run, posts)
        last, done = posts[-1].pk, done + len(posts)
        if run.is_holding_others_up():
            enqueue(SCORE, run.study, rescores_after=None if rescores_after is None else last)
            break
    return {"scored": done}
