"""Who may see and do what. Whatever is forbidden looks as if it were missing."""

from enum import Enum, auto
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotator.models import (
    Annotation,
    Assignment,
    Dataset,
    Item,
    Job,
    Membership,
    Role,
    Study,
    User,
)


class Right(Enum):
    READ = auto()  # The guide, progress and one's own work.
    LABEL = auto()
    REVIEW = auto()  # Every post; disputes, summaries, agreement and the guide's drafts.
    MANAGE = auto()  # Team, settings, imports, exports and models.


ROLES_WITH: dict[Right, set[str]] = {
    Right.READ: {Role.JUNIOR, Role.SENIOR, Role.ADMIN},
    Right.LABEL: {Role.JUNIOR, Role.SENIOR, Role.ADMIN},
    Right.REVIEW: {Role.SENIOR, Role.ADMIN},
    Right.MANAGE: {Role.ADMIN},
}
UNFINISHED = (Assignment.Status.RESERVED, Assignment.Status.CLAIMED)


def may(study: Study, right: Right) -> bool:
    """For a study that came from one of the functions below."""
    return study.role in ROLES_WITH[right]


def members_with(project_id: UUID, right: Right) -> QuerySet[Membership]:
    return Membership.objects.filter(
        project=project_id, is_active=True, role__in=ROLES_WITH[right], user__is_active=True
    )


def require(actor: User | None, project_id: UUID, right: Right) -> None:
    """Guard an action. No actor means a command or a worker, which hold the home's keys anyway."""
    if actor and not members_with(project_id, right).filter(user=actor).exists():
        raise Http404


def may_create_projects(user: User) -> bool:
    return user.is_owner or user.memberships.filter(is_active=True, role=Role.ADMIN).exists()


def studies_of(user: User) -> QuerySet[Study]:
    return (
        Study.objects.filter(project__memberships__user=user, project__memberships__is_active=True)
        .annotate(role=F("project__memberships__role"))  # type: ignore[no-redef]
        .select_related("project")
    )


def access_study(user: User, study_id: UUID, right: Right) -> Study:
    study = get_object_or_404(studies_of(user), pk=study_id)
    if not may(study, right):
        raise Http404
    return study


def visible_items(user: User, study: Study) -> QuerySet[Item]:
    """Screened items. A junior sees only those that they have labelled as normal work."""
    items = study.items.exclude(state=Item.State.SCREENING)
    own_seats = Assignment.objects.filter(study=study, rater=user)
    if not may(study, Right.REVIEW):
        done = own_seats.filter(status=Assignment.Status.SUBMITTED, purpose=Assignment.Purpose.WORK)
        items = items.filter(pk__in=done.values("item"))
    # An item that is waiting for this person's own answer would give its labels away.
    return items.exclude(pk__in=own_seats.filter(status__in=UNFINISHED).values("item"))


def access_item(user: User, study: Study, item_id: int) -> Item:
    item = get_object_or_404(visible_items(user, study).select_related("post"), pk=item_id)
    item.study = study
    return item


def visible_annotations(user: User, study: Study) -> QuerySet[Annotation]:
    """One's own; final labels; and for a senior, the raters' once nobody can be led by them."""
    allowed = Q(author=user) | Q(item__final=F("pk"))
    if may(study, Right.REVIEW):
        # A senior who rated an unsettled item could still revise, so stays blind like the rest.
        rated = Assignment.objects.filter(item=OuterRef("item"), rater=user, revision__gt=0)
        allowed |= Q(item__state__in=[Item.State.FINAL, Item.State.SET_ASIDE])
        allowed |= Q(~Exists(rated), item__state=Item.State.DISPUTED)
    return Annotation.objects.filter(allowed, item__in=visible_items(user, study))


def access_assignment(user: User, study: Study, assignment_id: int) -> Assignment:
    seats = study.assignments.filter(rater=user).select_related("item__post")
    return get_object_or_404(seats, pk=assignment_id)


def visible_datasets(study: Study) -> QuerySet[Dataset]:
    return study.datasets.filter(has_open_answers=False)


def visible_jobs(user: User, study: Study) -> QuerySet[Job]:
    return study.jobs.all() if may(study, Right.MANAGE) else study.jobs.filter(created_by=user)
