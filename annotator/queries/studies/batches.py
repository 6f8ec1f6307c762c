"""Batches, and how far their raters have come."""

from datetime import date
from itertools import takewhile
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.domain.errors import Refusal
from annotator.domain.findings.samples import Sample
from annotator.models import Item, Study
from annotator.models.studies.batches import Batch
from annotator.queries.findings.corpus import OUTSIDE_THE_CORPUS
from annotator.queries.findings.progress import projected_finish


def corpus_items(study: Study) -> QuerySet[Item]:
    """What there is to label."""
    return study.items.exclude(state__in=OUTSIDE_THE_CORPUS)


def counted_batches(study: Study) -> QuerySet[Batch]:
    is_settled = Q(items__state__in=[Item.State.FINAL, *OUTSIDE_THE_CORPUS])
    counts = {"size": Count("items"), "settled": Count("items", filter=is_settled)}
    return study.batches.annotate(**counts).order_by("pk")


def random_sample(study: Study) -> Sample:
    """The random batches up to the first unfinished one, whose easy posts are final first."""
    drawn = list(counted_batches(study).exclude(method=Batch.Method.SEARCH))
    if not drawn:
        raise Refusal(
            gettext_noop(
                "No random sample has been labelled. Draw a random batch, or declare one when "
                "importing (--random-sample)."
            )
        )
    if not (finished := list(takewhile(lambda batch: batch.settled == batch.size, drawn))):
        raise Refusal(
            gettext_noop(
                "The random batch “%(name)s” has %(count)s posts that are not final. "
                "Finish them first: those left over are seldom typical."
            ),
            name=drawn[0].name,
            count=drawn[0].size - drawn[0].settled,
        )
    return Sample(
        items=set(study.items.filter(batches__in=finished).values_list("pk", flat=True)),
        strata=sorted({batch.stratum for batch in finished} - {""}),
        limits=[batch.drawn_until for batch in finished if batch.drawn_until],
    )


class Progress(NamedTuple):
    batch: Batch
    size: int
    settled: int
    finish: date | None

    @property
    def is_late(self) -> bool:
        due, end = self.batch.due_on, self.finish or timezone.localdate()
        return bool(due and self.settled < self.size and end > due)


def batch_progress(study: Study) -> list[Progress]:
    """Each batch, newest first, with the day on which it ends at the pace kept since its draw."""
    return [
        Progress(
            batch,
            batch.size,
            batch.settled,
            projected_finish(
                batch.size - batch.settled,
                batch.settled_since,
                timezone.localdate(batch.created_at),
            ),
        )
        for batch in counted_batches(study)
        .annotate(settled_since=Count("items", filter=Q(items__final_at__gt=F("created_at"))))
        .reverse()
        .prefetch_related("raters")
    ]
