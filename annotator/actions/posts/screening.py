"""Asking for posts to be masked and opened for labelling."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_noop

from annotator.actions.operations.jobs import JobKind, enqueue, enqueue_where_due
from annotator.models import Item, Job, Study

SCREEN = JobKind("posts.screen", gettext_noop("Preparing posts"), Job.Queue.SCREENING)
TO_SCREEN = Q(state=Item.State.SCREENING) | Q(has_news=True)


def request_screening(study: Study) -> Job:
    return enqueue(SCREEN, study)


def request_due_screening() -> None:
    """Picks up after a failure, such as a model that could not be downloaded."""
    waiting = Item.objects.filter(TO_SCREEN, study=OuterRef("pk"))
    enqueue_where_due(SCREEN, Study.objects.filter(Exists(waiting)), rest=timedelta(minutes=1))
