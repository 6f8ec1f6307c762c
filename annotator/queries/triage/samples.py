"""Random samples of unflagged posts, and what they show."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Q

from annotator.domain.triage.misses import Misses, estimated_misses
from annotator.models import Flag, Project
from annotator.models.triage import SampledPost

SHOWN_SAMPLES = 5


class SampleResult(NamedTuple):
    drawn_at: datetime
    population: int
    size: int
    rated: int
    found: int
    found_high: int

    @property
    def misses(self) -> Misses | None:
        if not self.rated:
            return None
        return estimated_misses(found=self.found, rated=self.rated, population=self.population)


def next_draw(project: Project) -> SampledPost | None:
    unrated = SampledPost.objects.filter(sample__project=project, rating="")
    return unrated.select_related("post").order_by("pk").first()


def sample_results(project: Project) -> list[SampleResult]:
    """The latest first."""

    def count(*ratings: str) -> Count:
        return Count("draws", filter=Q(draws__rating__in=ratings))

    rows = project.samples.order_by("-pk").annotate(
        size=Count("draws"),
        rated=count(*Flag.Rating.values),
        found=count(Flag.Rating.LOW, Flag.Rating.HIGH),
        found_high=count(Flag.Rating.HIGH),
    )
    fields = ("created_at", "population", "size", "rated", "found", "found_high")
    return [SampleResult(*row) for row in rows.values_list(*fields)[:SHOWN_SAMPLES]]
