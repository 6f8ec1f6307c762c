"""The dashboard's and the methods report's counts."""

from collections import Counter
from datetime import date, datetime, time, timedelta

from django.db import connection
from django.db.models import Count
from django.db.models.functions import TruncDate
from django.utils import timezone

from annotator.domain.choices import lineage
from annotator.models import Assignment, Item, Study
from annotator.queries.studies.schemes import key_history

THROUGHPUT_DAYS = 14
# Each unit's keys together, so that two subtypes on one sentence count once for their parent.
_LABEL_SETS = """
    SELECT split, keys, count(*)
    FROM (SELECT final_id, post_id FROM annotator_item WHERE study_id = %s AND final_id IS NOT NULL
          ORDER BY final_id DESC LIMIT %s) item,
         LATERAL (SELECT split FROM annotator_post WHERE id = item.post_id) post,
         LATERAL (SELECT string_agg(key, ' ') AS keys FROM annotator_mark
                  WHERE annotation_id = item.final_id GROUP BY unit) units
    GROUP BY split, keys
"""


def state_counts(study: Study) -> dict[str, int]:
    counted = dict(study.items.values_list("state").annotate(n=Count("*")))
    return {
        state: counted.get(state, 0) for state in Item.State.values if state != Item.State.CONTEXT
    }


def label_counts(study: Study, *, latest: int | None = None) -> Counter[tuple[str, str]]:
    """Count final units by (split, key), in all final posts or only so many of the latest."""
    counts: Counter[tuple[str, str]] = Counter()
    renamed = {
        old: new for history in key_history(study).values() for old, new in history.renamed.items()
    }
    with connection.cursor() as cursor:
        cursor.execute(_LABEL_SETS, [study.pk, latest])
        for split, keys, count in cursor:
            for key in {above for own in keys.split() for above in lineage(renamed.get(own, own))}:
                counts[split, key] += count
    return counts


def throughput(study: Study) -> dict[date, int]:
    """Answers submitted on each of the last days."""
    days = [
        timezone.localdate() - timedelta(days=back) for back in reversed(range(THROUGHPUT_DAYS))
    ]
    since = timezone.make_aware(datetime.combine(days[0], time.min))
    seats = study.assignments.filter(
        rater__isnull=False, status=Assignment.Status.SUBMITTED, finished_at__gte=since
    )
    counted = dict(
        seats.annotate(day=TruncDate("finished_at")).values_list("day").annotate(n=Count("*"))
    )
    return {day: counted.get(day, 0) for day in days}


def expected_finish(study: Study, states: dict[str, int], by_day: dict[date, int]) -> date | None:
    """At the pace kept since the first of those days on which anyone worked."""
    worked = [day for day, count in by_day.items() if count]
    left = (states[Item.State.OPEN] + states[Item.State.SCREENING]) * study.raters_per_item
    return projected_finish(left, sum(by_day.values()), worked[0]) if worked else None


def projected_finish(left: int, done: int, since: date) -> date | None:
    if not left or not done:
        return None
    today = timezone.localdate()
    return today + timedelta(days=min(left / done * ((today - since).days + 1), 36_500))
