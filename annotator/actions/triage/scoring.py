"""Asking for posts to be scored for risk."""

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_noop

from annotator.actions.operations.jobs import JobKind, enqueue, enqueue_where_due
from annotator.actions.posts.screening import SCREEN
from annotator.models import Job, Post, Project, Study

SCORE = JobKind("triage.score", gettext_noop("Scoring posts for risk"), Job.Queue.SCREENING)
TO_SCORE = Q(risk=None) & ~Q(text="")


def request_rescoring(project: Project) -> None:
    """After the risk model or its threshold has changed."""
    if study := project.first_study:
        enqueue(SCORE, study, rescores_after=0)


def request_due_scoring() -> None:
    unscored = Post.objects.filter(TO_SCORE, project=OuterRef("project"))
    screening = Job.objects.filter(
        study__project=OuterRef("project"), kind=SCREEN.name, state=Job.State.RUNNING
    )
    enqueue_where_due(SCORE, Study.firsts().filter(Exists(unscored), ~Exists(screening)))
