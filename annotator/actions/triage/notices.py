"""Who is owed a notice, and when. Each recipient has an account of their own."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, members_with
from annotator.actions.operations.jobs import JobKind, enqueue_where_due
from annotator.models import Flag, Job, Project, Role, Study
from annotator.models.triage import Delivery

NOTIFY = JobKind("triage.notify", gettext_noop("Sending notices"), Job.Queue.SCREENING)
# The least time between two notices, by whether the project is live, so that none is flooded.
NOTICE_GAP = {True: timedelta(minutes=1), False: timedelta(hours=1)}
RETRY_MINUTES = (1, 2, 4, 8, 15)


def due_deliveries() -> QuerySet[Delivery]:
    return Delivery.objects.filter(Q(new__gt=0) | Q(overdue__gt=0), due_at__lte=timezone.now())


@transaction.atomic
def request_due_notices() -> None:
    unannounced = Flag.objects.filter(project=OuterRef("pk"), needs_notice=True)
    for project in Project.objects.filter(Exists(unannounced)):
        _owe_notices(project)
    owed = due_deliveries().filter(project=OuterRef("project"))
    enqueue_where_due(NOTIFY, Study.firsts().filter(Exists(owed)), rest=timedelta(0))


def recipients(project: Project, *, is_overdue: bool) -> list[int | None]:
    """Users' ids, and None for the webhook. Admins hear of late flags, or if there is no senior."""
    members = members_with(project.pk, Right.TRIAGE)
    if not is_overdue:
        members = members.filter(role=Role.SENIOR) or members
    found: list[int | None] = [member.user_id for member in members if settings.MAILERS]
    return [*found, None] if project.webhook_url else found


def _owe_notices(project: Project) -> None:
    flags = project.flags.filter(needs_notice=True).select_for_update(skip_locked=True)
    lateness = dict(flags.values_list("pk", "is_overdue"))
    Flag.objects.filter(pk__in=list(lateness)).update(needs_notice=False)
    overdue = sum(lateness.values())
    for user_id in recipients(project, is_overdue=bool(overdue)):
        delivery, _ = project.deliveries.get_or_create(user_id=user_id)  # type: ignore[misc]
        Delivery.objects.filter(pk=delivery.pk).update(
            new=F("new") + len(lateness) - overdue, overdue=F("overdue") + overdue
        )


def drop_needless_notices(project: Project) -> None:
    """Those owed to someone who has left, and those about flags that have all been taken."""
    kept = recipients(project, is_overdue=True)
    for delivery in project.deliveries.all():
        if delivery.user_id not in kept:
            delivery.delete()
    waiting = project.flags.filter(state=Flag.State.OPEN)
    project.deliveries.filter(~Exists(waiting)).update(new=0, overdue=0)


def note_attempt(delivery: Delivery, cause: str) -> None:
    """`delivery` is as it was sent, so that flags raised since stay owed. No `cause` is success."""
    row, now = Delivery.objects.filter(pk=delivery.pk), timezone.now()
    if cause:
        wait = timedelta(minutes=RETRY_MINUTES[: delivery.failures + 1][-1])
        row.update(failures=F("failures") + 1, cause=cause, due_at=now + wait)
        return
    row.update(
        new=F("new") - delivery.new,
        overdue=F("overdue") - delivery.overdue,
        failures=0,
        cause="",
        delivered_at=now,
        due_at=now + NOTICE_GAP[delivery.project.is_live],
    )
