"""Allowing a language model, trying it, and taking its work up again."""

from typing import NamedTuple, TypedDict, Unpack
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.learning.suggestions import SUGGEST, request_suggestions
from annotator.actions.operations.jobs import cancel_all, enqueue, enqueue_where_due
from annotator.actions.pathways import SUMMARISE
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.domain.hosts import check_address
from annotator.domain.llm import (
    MISTAKES,
    PASSING,
    TROUBLES,
    Trouble,
    check_limits,
    check_parameters,
)
from annotator.models import Endpoint, Job, Project, Study, User
from annotator.models.privacy.encryption import encrypt
from annotator.queries.llm import allowed_endpoint, connection_of, failed_suggestions
from inference.language_models.requests import plain

MOST_COMPLAINT_CHARACTERS = 300


class Settings(TypedDict, total=False):
    """What is left out stays as it is."""

    model: str
    token_budget: int
    requests_per_minute: int
    concurrency: int
    timeout_seconds: int
    thinking_tokens: int
    price_in: float
    price_out: float
    parameters: dict[str, object]


class Checkup(NamedTuple):
    """How an endpoint met a question that holds no post."""

    cause: str  # One of TROUBLES, or none.
    complaint: str
    quirks: list[str]

    @property
    def trouble(self) -> str:
        """The question is given little time, so a slow model must not be stopped by it."""
        return "" if self.cause == "timeout" else self.cause

    def explained(self, host: str) -> Refusal | None:
        if not self.cause:
            return None
        if not self.trouble:
            return Refusal(
                gettext_noop("%(host)s was too slow to answer a test question, so it is untried."),
                host=host,
            )
        trouble = Trouble(self.cause, host)
        if not self.complaint:
            return trouble
        message = gettext_noop("%(trouble)s It said: “%(words)s”")
        return Refusal(message, trouble=trouble, words=self.complaint)


def check_up(endpoint: Endpoint) -> Checkup:
    from inference.language_models.client import try_connection  # Slow to load, and seldom needed.

    connection = connection_of(endpoint)
    reply, quirks = try_connection(connection)
    complaint = reply.complaint.replace(connection.key, "…") if connection.key else reply.complaint
    cause = reply.failure if reply.failure in TROUBLES else ""
    return Checkup(cause, plain(complaint)[:MOST_COMPLAINT_CHARACTERS], sorted(quirks))


def allow_endpoint(
    project: Project, base_url: str, *, key: str, actor: User | None, **settings: Unpack[Settings]
) -> Refusal | None:
    """Try the settings and save them. Return what still stands in the model's way, if anything.

    An empty key keeps the stored one, unless the address changes: it is for that host alone.
    """
    require(actor, project.pk, Right.MANAGE)
    check_address(base_url := base_url.strip().rstrip("/"))
    check_limits(settings)
    check_parameters(settings.get("parameters", {}))
    if not ((key := key.strip()).isascii() and key.isprintable()):
        raise Refusal(gettext_noop("The key has characters that no key has. Copy it again."))
    wanted = Endpoint.objects.filter(project=project).first() or Endpoint(project=project)
    before = connection_of(wanted)
    changes: dict[str, object] = {**settings, "base_url": base_url, "allowed_by": actor}
    changes["key"] = encrypt(key) if key else wanted.key if base_url == wanted.base_url else None
    for name, value in changes.items():
        setattr(wanted, name, value)

    checkup, is_same = check_up(wanted), connection_of(wanted) == before
    problem = checkup.explained(wanted.host)
    if problem and checkup.cause in MISTAKES and not is_same:
        raise Refusal(gettext_noop("Not saved. %(why)s"), why=problem)
    quirks = {*checkup.quirks, *(wanted.quirks if is_same else ())}
    changes |= {"trouble": checkup.trouble, "quirks": sorted(quirks)}
    with transaction.atomic():
        require(actor, project.pk, Right.MANAGE)
        endpoint, _ = Endpoint.objects.update_or_create(project=project, defaults=changes)
        record(
            "llm.allowed",
            endpoint,
            actor=actor,
            project_id=project.pk,
            host=endpoint.host,
            budget=endpoint.token_budget,
        )
        if not checkup.trouble:
            resume_work(project.pk)
    return problem


def retry_endpoint(study: Study, *, actor: User) -> Refusal | None:
    """If the endpoint answers, go on, and ask again about the posts that it failed on."""
    require(actor, study.project_id, Right.MANAGE)
    endpoint = allowed_endpoint(study)
    checkup = check_up(endpoint)
    with transaction.atomic():
        Endpoint.objects.filter(pk=endpoint.pk).update(trouble=checkup.trouble)
        record("llm.retried", endpoint, actor=actor, project_id=endpoint.pk, host=endpoint.host)
        if not checkup.trouble:
            failed_suggestions(study).delete()
            resume_work(study.project_id)
    return checkup.explained(endpoint.host)


def resume_work(project_id: UUID) -> None:
    for study in Study.objects.filter(project=project_id):
        if study.llm_strategy:
            request_suggestions(study)
        if study.summariser == Study.Summariser.LLM:
            enqueue(SUMMARISE, study)


def request_due_resumption() -> None:
    """For the sweeper. The job sends no post until a test question has been answered."""
    held_up = Study.objects.filter(project__endpoint__trouble__in=PASSING)
    enqueue_where_due(SUGGEST, held_up.exclude(llm_strategy=""))


@transaction.atomic
def forbid_endpoint(project: Project, *, actor: User | None) -> None:
    require(actor, project.pk, Right.MANAGE)
    if not Endpoint.objects.filter(project=project).delete()[0]:
        return
    cancel_all(Job.objects.filter(study__project=project, queue=Job.Queue.LLM), actor=actor)
    for study in project.studies.all():
        if study.summariser == Study.Summariser.LLM:
            study.summariser = Study.Summariser.EXTRACTIVE
            enqueue(SUMMARISE, study)
        if study.llm_strategy:
            study.llm_strategy = ""
            request_suggestions(study)
        study.save(update_fields=["summariser", "llm_strategy"])
    record("llm.forbidden", project, actor=actor, project_id=project.pk)
