"""What each rater has done, and has still to do."""

from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Count, Min, Q, Sum
from django.utils import timezone

from annotator.access import UNFINISHED, Right, members_with
from annotator.models import Annotation, Assignment, Membership, Study
from annotator.queries.findings.progress import THROUGHPUT_DAYS, projected_finish


class Workload(NamedTuple):
    member: Membership
    answers: int
    hours: float
    waiting: int  # Posts that have been given to this rater.
    hours_left: float | None
    finish: date | None


def workloads(study: Study) -> list[Workload]:
    is_done = Q(status=Assignment.Status.SUBMITTED)
    is_recent = is_done & Q(finished_at__gt=timezone.now() - timedelta(days=THROUGHPUT_DAYS))
    seats = study.assignments.filter(rater__isnull=False, purpose=Assignment.Purpose.WORK)
    counted = seats.values_list("rater").annotate(
        done=Count("rater", filter=is_done),
        waiting=Count("rater", filter=Q(status__in=UNFINISHED)),
        recent=Count("rater", filter=is_recent),
        since=Min("finished_at", filter=is_recent),
    )
    counts = {rater: rest for rater, *rest in counted}
    timed = Annotation.objects.filter(assignment__in=seats).values_list("author")
    seconds = dict(timed.annotate(Sum("seconds")))
    team = members_with(study.project_id, Right.LABEL).select_related("user")
    rows = []
    for member in team.prefetch_related("unread_languages").order_by("user__name"):
        done, waiting, recent, since = counts.get(member.user_id, (0, 0, 0, None))
        hours = (seconds.get(member.user_id) or 0) / 3600
        left = waiting * hours / done if done and waiting else None
        finish = projected_finish(waiting, recent, timezone.localdate(since))
        rows.append(Workload(member, done, hours, waiting, left, finish))
    return rows
