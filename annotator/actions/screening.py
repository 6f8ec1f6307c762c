"""Asking for posts to be masked and scored for risk, and for flags to be announced."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.actions.jobs import JobKind, enqueue, enqueue_where_due
from annotator.models import Flag, Item, Job, Post, Project, Study

Queue = Job.Queue
SCREEN = JobKind("screening.screen", gettext_noop("Preparing posts"), Queue.SCREENING)
SCORE = JobKind("risk.score_backlog", gettext_noop("Scoring posts for risk"), Queue.SCREENING)
NOTIFY = JobKind("notifying.send_notices", gettext_noop("Sending notices"), Queue.SCREENING)
TO_SCREEN = Q(state=Item.State.SCREENING) | Q(has_news=True)
TO_SCORE = Q(risk=None) & ~Q(text="")
# The least time between two notices of a project, so that a backlog does not flood anyone.
NOTICE_GAP = {True: timedelta(minutes=1), False: timedelta(hours=1)}


def request_screening(study: Study) -> Job:
    return enqueue(SCREEN, study)


def request_rescoring(project: Project) -> None:
    """After the risk model or its threshold has changed."""
    if study := project.first_study:
        enqueue(SCORE, study, rescores_after=0)


def request_due_screening() -> None:
    """Picks up after a failure, such as a model that could not be downloaded."""
    waiting = Item.objects.filter(TO_SCREEN, study=OuterRef("pk"))
    enqueue_where_due(SCREEN, Study.objects.filter(Exists(waiting)), rest=timedelta(minutes=1))
    unscored = Post.objects.filter(TO_SCORE, project=OuterRef("project"))
    screening = Job.objects.filter(
        study__project=OuterRef("project"), kind=SCREEN.function, state=Job.State.RUNNING
    )
    enqueue_where_due(SCORE, Study.firsts().filter(Exists(unscored), ~Exists(screening)))


def request_due_notices() -> None:
    unannounced = Flag.objects.filter(project=OuterRef("project"), needs_notice=True)
    for is_live, gap in NOTICE_GAP.items():
        sent = Job.objects.filter(
            study=OuterRef("pk"), kind=NOTIFY.function, created_at__gt=timezone.now() - gap
        )
        due = Study.firsts().filter(Exists(unannounced), ~Exists(sent), project__is_live=is_live)
        enqueue_where_due(NOTIFY, due, rest=gap)
