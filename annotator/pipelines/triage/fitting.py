"""A project's own screen, from its seniors' ratings."""

from typing import TypedDict

from django.urls import reverse

from annotator.actions.triage.scoring import store_fit
from annotator.pipelines.explaining import explained
from annotator.pipelines.operations.running import Run
from annotator.queries.triage.screen import rated_posts
from inference.screen import RatedPost, refit
from inference.sentences import sentence_spans


class Fitted(TypedDict):
    outcome: str
    url: str


def fit_screen(run: Run) -> Fitted:
    """It learns from masked text, so that no name is in what it keeps."""
    project = run.study.project
    at_risk = rated_posts(project)
    posts = project.posts.filter(pk__in=list(at_risk)).exclude(text="").order_by("pk")
    rated = [
        RatedPost([text[start:end] for start, end in sentence_spans(text)], at_risk[pk])
        for pk, text in posts.values_list("pk", "text")
    ]
    with explained():
        fit = refit(rated)
    with run.writing():
        store_fit(project, fit.outcome, fit.adjustment, rated=len(rated), actor=run.job.created_by)
    return {"outcome": fit.outcome, "url": reverse("risk_screen", args=[run.study.pk])}
