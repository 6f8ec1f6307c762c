"""Changing a project's screen, and asking for its posts to be screened for risk."""

from django.db import transaction
from django.db.models import Exists, Max, OuterRef
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.operations.jobs import JobKind, enqueue, enqueue_where_due
from annotator.actions.posts.screening import SCREEN
from annotator.actions.privacy.audit import record
from annotator.models import Job, Post, Project, Study, User
from annotator.models.triage import ProjectScreen

SCORE = JobKind("triage.score", gettext_noop("Scoring posts for risk"), Job.Queue.SCREENING)
FIT = JobKind("triage.fit", gettext_noop("Learning from seniors’ ratings"), Job.Queue.MODELS)


def _locked_screen(project: Project) -> ProjectScreen:
    return ProjectScreen.objects.select_for_update(no_key=True).get_or_create(project=project)[0]


@transaction.atomic
def request_rescoring(project: Project) -> None:
    """The row remembers it, so a job that fails or is cancelled is made up for."""
    screen = _locked_screen(project)
    screen.version += 1
    screen.rescreen_below = Post.objects.aggregate(last=Max("pk", default=0))["last"] + 1
    screen.save()
    if study := project.first_study:
        enqueue(SCORE, study)


def request_due_scoring() -> None:
    unscored = Post.objects.filter(risk=None, project=OuterRef("project"))
    changed = ProjectScreen.objects.filter(project=OuterRef("project"), rescreen_below__gt=0)
    screening = Job.objects.filter(
        study__project=OuterRef("project"),
        kind=SCREEN.name,
        state__in=[Job.State.QUEUED, Job.State.RUNNING],
    )
    due = Study.firsts().filter(Exists(unscored) | Exists(changed), ~Exists(screening))
    enqueue_where_due(SCORE, due)
    erased = ProjectScreen.objects.filter(fit_outcome=ProjectScreen.ERASED)
    enqueue_where_due(FIT, Study.firsts().filter(project__in=erased.values("project")))


@transaction.atomic
def choose_sensitivity(project: Project, sensitivity: str, *, actor: User | None) -> None:
    require(actor, project.pk, Right.MANAGE)
    if (screen := _locked_screen(project)).sensitivity != sensitivity:
        screen.sensitivity = sensitivity
        screen.save()
        request_rescoring(project)
        record("screen.chosen", project, actor=actor, project_id=project.pk, setting=sensitivity)


def request_fitting(study: Study, *, actor: User) -> Job:
    require(actor, study.project_id, Right.MANAGE)
    return enqueue(FIT, study, actor=actor)


@transaction.atomic
def store_fit(
    project: Project, outcome: str, adjustment: bytes | None, *, rated: int, actor: User | None
) -> None:
    """A fit that was not accepted has no adjustment, and leaves the screen in use as it is."""
    screen = _locked_screen(project)
    screen.fit_outcome, screen.fitted_at = outcome, timezone.now()
    if adjustment:
        screen.adjustment, screen.rated_count = adjustment, rated
    screen.save()
    if adjustment:
        request_rescoring(project)
    record("screen.fitted", project, actor=actor, project_id=project.pk, outcome=outcome)


@transaction.atomic
def use_shipped_screen(project: Project, *, actor: User) -> None:
    require(actor, project.pk, Right.MANAGE)
    if (screen := _locked_screen(project)).adjustment:
        screen.adjustment, screen.rated_count, screen.fit_outcome = None, 0, ""
        screen.save()
        request_rescoring(project)
        record("screen.chosen", project, actor=actor, project_id=project.pk, setting="shipped")
