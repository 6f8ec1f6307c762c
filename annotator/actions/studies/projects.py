"""Projects, their studies and their settings."""

from typing import Any

from django.db import IntegrityError, connection, transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, may_create_projects, require
from annotator.actions.labelling.queue import MOST_MODEL_PRIORITY
from annotator.actions.learning.suggestions import request_suggestions
from annotator.actions.posts.screening import request_screening
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.domain.studies.schemes import SchemeTree
from annotator.models import Project, Role, Study, User

SETTINGS = {
    "raters_per_item": (1, 10),
    "shows_suggestions": (False, True),
    "holdback_share": (0, 1),
    "records_chains": (False, True),
    "orders_queue": (False, True),
    "retrain_after": (0, 100_000),
    "requires_pass": (False, True),
    "pass_mark": (0, 1),
    "gold_share": (0, 1),
}


@transaction.atomic
def create_project(name: str, *, is_live: bool = False, actor: User | None) -> Project:
    """Make a project with the actor as its admin, or the installation's owner for a command."""
    if actor and not may_create_projects(actor):
        raise Http404
    name = " ".join(name.split())
    if not 0 < len(name) <= 100:
        raise Refusal(gettext_noop("A project’s name needs 1 to 100 characters."))
    try:
        with transaction.atomic():
            project = Project.objects.create(name=name, is_live=is_live)
    except IntegrityError:
        raise Refusal(gettext_noop("A project of that name exists. Choose another name.")) from None
    for admin in [actor] if actor else User.objects.filter(is_owner=True):
        project.memberships.create(user=admin, role=Role.ADMIN)
    record("project.created", project, actor=actor, project_id=project.pk)
    return project


@transaction.atomic
def open_study(project: Project, tree: SchemeTree, *, actor: User | None) -> Study:
    """Apply a scheme to the project, including the posts that it has already."""
    require(actor, project.pk, Right.MANAGE)
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    if project.schemes.filter(name__iexact=tree.name).exists():
        raise Refusal(
            gettext_noop("This project already has a study with the scheme “%(name)s”."),
            name=tree.name,
        )
    scheme = project.schemes.create(
        name=tree.name, document=tree.as_document(), published_at=timezone.now()
    )
    study = project.studies.create(scheme=scheme, is_timeline=tree.is_timeline)
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO annotator_item (study_id, post_id) "
            "SELECT %s, min(id) FROM annotator_post WHERE project_id = %s "
            + (
                "AND author_id IS NOT NULL GROUP BY author_id"
                if tree.is_timeline
                else "GROUP BY id"
            )
            + " ORDER BY 2",
            [study.pk, project.pk],
        )
        if cursor.rowcount:
            request_screening(study)
    record("study.opened", study, actor=actor, project_id=project.pk, scheme=tree.name)
    return study


@transaction.atomic
def configure_study(study: Study, *, actor: User | None, **settings: Any) -> None:
    """A new number of raters applies to the items that nobody has begun."""
    require(actor, study.project_id, Right.MANAGE)
    for name, value in settings.items():
        least, most = SETTINGS[name]
        if not least <= value <= most:
            raise Refusal(
                gettext_noop("%(name)s must be from %(least)s to %(most)s."),
                name=name,
                least=least,
                most=most,
            )
        setattr(study, name, value)
    study.save(update_fields=settings)
    if study.shows_suggestions:
        request_suggestions(study)
    if not study.orders_queue:
        study.assignments.filter(status="waiting", priority__range=(1, MOST_MODEL_PRIORITY)).update(
            priority=0
        )
    record("study.configured", study, actor=actor, project_id=study.project_id, **settings)
