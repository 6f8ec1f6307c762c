"""Who may see and do what. Whatever is forbidden looks as if it were missing."""

from enum import Enum, auto
from uuid import UUID

from allauth.mfa.models import Authenticator
from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotator.domain.errors import Refusal, gettext_noop
from annotator.models import (
    Annotation,
    Assignment,
    Dataset,
    Erasure,
    ExportFile,
    Item,
    Job,
    Membership,
    Post,
    Role,
    Study,
    User,
)


class Right(Enum):
    READ = auto()  # The guide, progress and one's own work.
    LABEL = auto()  # Also escalating a post, and masking what was missed.
    REVIEW = auto()  # Every post; disputes, summaries, agreement and the guide's drafts.
    TRIAGE = auto()
    REVEAL = auto()  # Originals and real handles, and lifting a mask.
    MANAGE = auto()  # Team, settings, imports, exports and models.
    ERASE = auto()
    AUDIT = auto()


_EVERYONE, _SENIORS = set(Role.values), {Role.SENIOR.value, Role.ADMIN.value}
ROLES_WITH: dict[Right, set[str]] = {
    Right.READ: _EVERYONE,
    Right.LABEL: _EVERYONE,
    Right.REVIEW: _SENIORS,
    Right.TRIAGE: _SENIORS,
    Right.REVEAL: _SENIORS,
    Right.MANAGE: {Role.ADMIN},
    Right.ERASE: {Role.ADMIN},
    Right.AUDIT: {Role.ADMIN},
}
SENIORS_JOBS = (
    "llm.compare_strategies",
    "llm.compare_summarisers",
    "learning.find_suspects",
    "findings.estimate",
)
UNFINISHED = (Assignment.Status.RESERVED, Assignment.Status.CLAIMED)


class SecondFactorNeeded(Refusal):
    def __init__(self) -> None:
        super().__init__(gettext_noop("This project asks for a second factor. Set it up to go on."))


def has_second_factor(user: User) -> bool:
    return Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP).exists()


def require_owner(actor: User | None) -> None:
    """Accounts and the status page span projects, so no project's admin may have them."""
    if actor and not actor.is_owner:
        raise Http404


def may(study: Study, right: Right) -> bool:
    """For a study that came from one of the functions below."""
    return study.role in ROLES_WITH[right]


def members_with(project_id: UUID, right: Right) -> QuerySet[Membership]:
    return Membership.objects.filter(
        project=project_id, is_active=True, role__in=ROLES_WITH[right], user__is_active=True
    )


def require(actor: User | None, project_id: UUID, right: Right) -> None:
    """Guard an action. No actor means a command or a worker, which hold the home's keys anyway."""
    if actor:
        member_with(actor, project_id, right)


def member_with(user: User, project_id: UUID, right: Right, *, locks: bool = False) -> Membership:
    """One of `members_with`, in plain SQL since every action asks."""
    query = (
        "SELECT member.* FROM annotator_membership member JOIN annotator_user account ON account.id = user_id "
        "WHERE user_id = %s AND project_id = %s AND member.is_active AND account.is_active"
    )
    for member in Membership.objects.raw(
        query + " FOR NO KEY UPDATE OF member" * locks, [user.pk, project_id]
    ):
        if member.role in ROLES_WITH[right]:
            return member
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
    if study.project.requires_second_factor and not has_second_factor(user):
        raise SecondFactorNeeded
    return study


def visible_items(user: User, study: Study) -> QuerySet[Item]:
    """Screened items. A junior sees only those that they have labelled as normal work."""
    items = study.items.exclude(state=Item.State.SCREENING)
    own_seats = Assignment.objects.filter(study=study, rater=user)
    if not may(study, Right.REVIEW):
        done = own_seats.filter(status=Assignment.Status.SUBMITTED, purpose=Assignment.Purpose.WORK)
        items = items.filter(pk__in=done.values("item"))
    # A settled item on which this person is being tried would give its labels away.
    trials = own_seats.filter(status__in=UNFINISHED).exclude(purpose=Assignment.Purpose.WORK)
    return items.exclude(pk__in=trials.values("item"))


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
    seat = get_object_or_404(seats, pk=assignment_id)
    seat.study = seat.item.study = study
    return seat


def visible_datasets(study: Study) -> QuerySet[Dataset]:
    return study.datasets.filter(has_open_answers=False)


def access_export(study: Study, file_id: UUID) -> ExportFile:
    """A file that may hold erased or newly masked text is withheld until that has been checked."""
    current = visible_datasets(study).filter(redactions__gte=study.project.redactions)
    return get_object_or_404(ExportFile, pk=file_id, dataset__in=current)


def has_been_given(user: User, study: Study, post_id: int) -> bool:
    """Whether a rater has, or had, a seat on the post. Plain SQL, since every claim asks."""
    query = """
        SELECT FROM annotator_item item WHERE post_id = %(post)s AND study_id = %(study)s AND (
            %(user)s IN (SELECT rater_id FROM annotator_assignment WHERE item_id = item.id)
            OR %(user)s IN (SELECT asker_id FROM annotator_question WHERE item_id = item.id))
    """
    with connection.cursor() as cursor:
        cursor.execute(query, {"post": post_id, "study": study.pk, "user": user.pk})
        return bool(cursor.rowcount)


def access_post(study: Study, post_id: int) -> Post:
    """For seniors: any screened post of the project, whichever study shows it.

    A post can be flagged before it is masked. Revealing it is then the only way to read it.
    """
    return get_object_or_404(study.project.posts.exclude(text="", is_flagged=False), pk=post_id)


def visible_erasures(user: User) -> QuerySet[Erasure]:
    """A project's admins see its receipts. Once it is erased, the owner and whoever erased it do."""
    roles = user.memberships.filter(is_active=True, role__in=ROLES_WITH[Right.ERASE])
    gone = Erasure.objects.filter(kind=Erasure.Kind.PROJECT)
    gone = gone if user.is_owner else gone.filter(created_by=user)
    return Erasure.objects.filter(
        Q(project_id__in=roles.values("project")) | Q(project_id__in=gone.values("project_id"))
    )


def visible_jobs(user: User, study: Study) -> QuerySet[Job]:
    """Whoever sees a job may retry it, so one's own go out of sight with the role that began them."""
    if may(study, Right.MANAGE):
        return study.jobs.all()
    kinds = SENIORS_JOBS if may(study, Right.REVIEW) else ()
    return study.jobs.filter(created_by=user, kind__in=kinds)
