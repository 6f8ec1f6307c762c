"""Asking for flags to be announced."""

from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.actions.operations.jobs import JobKind, enqueue_where_due
from annotator.models import Flag, Job, Study

NOTIFY = JobKind("triage.notify", gettext_noop("Sending notices"), Job.Queue.SCREENING)
# The least time between two notices of a project, so that a backlog does not flood anyone.
NOTICE_GAP = {True: timedelta(minutes=1), False: timedelta(hours=1)}


def request_due_notices() -> None:
    unannounced = Flag.objects.filter(project=OuterRef("project"), needs_notice=True)
    for is_live, gap in NOTICE_GAP.items():
        sent = Job.objects.filter(
            study=OuterRef("pk"), kind=NOTIFY.name, created_at__gt=timezone.now() - gap
        )
        due = Study.firsts().filter(Exists(unannounced), ~Exists(sent), project__is_live=is_live)
        enqueue_where_due(NOTIFY, due, rest=gap)
