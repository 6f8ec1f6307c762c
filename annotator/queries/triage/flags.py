"""The triage queue, and whom its notices do not reach."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, QuerySet

from annotator.models import Flag, Post, Project
from annotator.models.triage import Delivery

MOST_COUNTED = 999


class AuthorsFlags(NamedTuple):
    flags: list[Flag]
    total: int  # All that the author has, in any state.


def flags_in(project: Project, state: str) -> QuerySet[Flag]:
    return project.flags.filter(state=state).order_by("-urgency", "post")


def few_counted(rows: QuerySet) -> str:
    count = rows.order_by()[: MOST_COUNTED + 1].count()
    return f"{MOST_COUNTED}+" if count > MOST_COUNTED else str(count or "")


def grouped_by_author(flags: Sequence[Flag]) -> list[AuthorsFlags]:
    """Each author once, at their most urgent flag. Every flag given is in a group."""
    groups = defaultdict(list)
    for flag in flags:
        groups[flag.author_id or flag].append(flag)
    theirs = Flag.objects.filter(author__in={flag.author_id for flag in flags})
    totals = dict(theirs.values_list("author").annotate(Count("pk")))
    return [AuthorsFlags(group, totals.get(group[0].author_id, 1)) for group in groups.values()]


def unscored_posts(project: Project) -> QuerySet[Post]:
    return project.posts.filter(risk=None)


def failing_deliveries(project: Project) -> QuerySet[Delivery]:
    return project.deliveries.filter(failures__gt=0).select_related("user")
