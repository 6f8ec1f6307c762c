"""Erasing posts, authors and projects. A job then follows them into frozen datasets and files."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.operations.jobs import JobKind, enqueue_where_due
from annotator.actions.privacy.audit import record
from annotator.actions.privacy.deleting import delete_posts
from annotator.actions.privacy.sparing import request_due_sparing
from annotator.domain.errors import Refusal
from annotator.models import (
    Author,
    Backup,
    Dataset,
    Endpoint,
    Erasure,
    Event,
    Item,
    Post,
    Project,
    Study,
    Tombstone,
    User,
)
from annotator.models.privacy.encryption import pseudonym_of
from annotator.models.privacy.freshness import lock_for_redaction
from annotator.queries.privacy.arrivals import digests_to_keep
from annotator.queries.privacy.erasure import downloads_in, expired_posts

Kind = Erasure.Kind
FINISH = JobKind(
    "privacy.finish_redactions", gettext_noop("Removing erased and masked text from datasets")
)
EXPIRED_AT_ONCE = 5000


@transaction.atomic
def erase_post(post: Post, *, actor: User | None) -> Erasure:
    project = post.project
    require(actor, project.pk, Right.ERASE)
    lock_for_redaction(project.pk)
    posts = project.posts.filter(pk=post.pk)
    _keep_out(project, posts, str(post.fingerprint))
    return _erase(project, Kind.POST, posts, actor, post.author)


def author_named(project: Project, name: str) -> Author:
    """By their name as it was imported, or by their pseudonym."""
    names = [name.strip(), pseudonym_of(project.pk, name.strip())]
    if author := project.authors.filter(pseudonym__in=names).first():
        return author
    raise Refusal(gettext_noop("The project has no author of that name. Letter case counts."))


@transaction.atomic
def erase_author(author: Author, *, actor: User | None) -> Erasure:
    project = author.project
    require(actor, project.pk, Right.ERASE)
    lock_for_redaction(project.pk)
    _keep_out(project, author.posts.all(), author.pseudonym)
    return _erase(project, Kind.AUTHOR, author.posts.all(), actor, author)


@transaction.atomic
def erase_project(project: Project, *, actor: User | None) -> Erasure:
    """Everyone loses access now. The job deletes the rest, which can take minutes."""
    require(actor, project.pk, Right.ERASE)
    project.memberships.all().delete()
    project.invitations.all().delete()
    Endpoint.objects.filter(project=project).delete()
    return _open_receipt(project, Kind.PROJECT, actor)


@transaction.atomic
def erase_expired(project: Project) -> Erasure | None:
    lock_for_redaction(project.pk)
    ids = list(expired_posts(project).values_list("pk", flat=True)[:EXPIRED_AT_ONCE])
    return _erase(project, Kind.RETENTION, Post.objects.filter(pk__in=ids), None) if ids else None


def _keep_out(project: Project, posts: QuerySet[Post], known_as: str) -> None:
    digests = {known_as, *digests_to_keep(project.pk, posts)}
    Tombstone.objects.bulk_create(
        (Tombstone(project=project, digest=digest) for digest in digests), ignore_conflicts=True
    )


def _erase(
    project: Project,
    kind: str,
    posts: QuerySet[Post],
    actor: User | None,
    author: Author | None = None,
) -> Erasure:
    ids = list(posts.values_list("pk", flat=True))
    items = Item.objects.filter(post__in=posts).values("pk")
    downloads = downloads_in(Event.objects.filter(item_id__in=items))
    removed = delete_posts(project.pk, posts)
    return _open_receipt(
        project,
        kind,
        actor,
        ids,
        removed=removed,
        downloads=downloads,
        pseudonym=author.pseudonym if author else "",
    )


def _open_receipt(
    project: Project, kind: str, actor: User | None, posts: Sequence[int] = (), **facts: object
) -> Erasure:
    backups = Backup.objects.filter(created_at__gt=project.created_at).order_by("created_at")
    receipt = Erasure.objects.create(
        project_id=project.pk,
        project_name=project.name,
        kind=kind,
        backups=[{"name": one.name, "date": one.created_at.isoformat()} for one in backups],
        created_by=actor,
        **facts,
    )
    record("erasure.begun", receipt, actor=actor, project_id=project.pk, kind=kind, posts=posts)
    return receipt


def request_due_erasure() -> None:
    unfinished = Erasure.objects.filter(project_id=OuterRef("project"), finished_at=None)
    outdated = Dataset.objects.filter(
        study__project=OuterRef("project"), redactions__lt=F("study__project__redactions")
    )
    expiring = [
        project.pk
        for project in Project.objects.filter(retention_days__gt=0)
        if expired_posts(project).exists()
    ]
    due = Study.firsts().filter(Exists(unfinished) | Exists(outdated) | Q(project__in=expiring))
    enqueue_where_due(FINISH, due, rest=timedelta(minutes=1))
    request_due_sparing()
