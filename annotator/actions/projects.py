"""Projects, their studies and their settings."""

from django.db import IntegrityError, connection, transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, may_create_projects, require
from annotator.actions.audit import record
from annotator.actions.screening import request_screening
from annotator.actions.suggestions import request_suggestions
from annotator.domain.errors import Refusal
from annotator.domain.schemes import SchemeTree
from annotator.models import Project, Role, Study, User

MAX_RATERS_PER_ITEM = 10


@transaction.atomic
def create_project(name: str, *, actor: User | None) -> Project:
    """Make a project with the actor as its admin, or the installation's owner for a command."""
    if actor and not may_create_projects(actor):
        raise Http404
    name = " ".join(name.split())
    if not 0 < len(name) <= 100:
        raise Refusal(gettext_noop("A project’s name needs 1 to 100 characters."))
    try:
        with transaction.atomic():
            project = Project.objects.create(name=name)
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
    study = project.studies.create(scheme=scheme)
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO annotator_item (study_id, post_id) "
            "SELECT %s, id FROM annotator_post WHERE project_id = %s ORDER BY id",
            [study.pk, project.pk],
        )
        if cursor.rowcount:
            request_screening(study)
    record("study.opened", study, actor=actor, project_id=project.pk, scheme=tree.name)
    return study


@transaction.atomic
def configure_study(
    study: Study, *, raters_per_item: int, shows_suggestions: bool, actor: User | None
) -> None:
    """A new number of raters applies to the items that nobody has begun."""
    require(actor, study.project_id, Right.MANAGE)
    if not 1 <= raters_per_item <= MAX_RATERS_PER_ITEM:
        raise Refusal(
            gettext_noop("A post can have 1 to %(most)s raters."), most=MAX_RATERS_PER_ITEM
        )
    if shows_suggestions and not study.shows_suggestions:
        request_suggestions(study)
    study.raters_per_item, study.shows_suggestions = raters_per_item, shows_suggestions
    study.save(update_fields=["raters_per_item", "shows_suggestions"])
    record(
        "study.configured",
        study,
        actor=actor,
        project_id=study.project_id,
        raters_per_item=raters_per_item,
        shows_suggestions=shows_suggestions,
    )
