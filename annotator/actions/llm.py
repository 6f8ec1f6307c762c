"""Allowing a language model, and wording what it is asked."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.learning.registry import NOT_FOR_TIMELINES
from annotator.actions.learning.suggestions import request_suggestions
from annotator.actions.operations.jobs import JobKind, enqueue
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.domain.hosts import check_address
from annotator.domain.labelling.notes import checked_text
from annotator.models import Endpoint, Job, Prediction, Project, Study, User
from annotator.models.privacy.encryption import encrypt
from annotator.queries.llm import allowed_endpoint, current_prompt

LAB = JobKind("llm.compare_strategies", gettext_noop("Trying prompts"))
SUMMARY_LAB = JobKind(
    "llm.compare_summarisers", gettext_noop("Comparing summarisers"), Job.Queue.TRAINING
)


@transaction.atomic
def allow_endpoint(
    project: Project, base_url: str, *, key: str, actor: User | None, **settings: Any
) -> None:
    """An empty key keeps the stored one, unless the address changes: it is for that host alone."""
    require(actor, project.pk, Right.MANAGE)
    check_address(base_url := base_url.strip().rstrip("/"))
    if not (key.isascii() and key.isprintable()):
        raise Refusal(gettext_noop("The key has characters that no key has. Copy it again."))
    if key or not Endpoint.objects.filter(project=project, base_url=base_url).exists():
        settings["key"] = encrypt(key) if key else None
    settings |= {"base_url": base_url, "allowed_by": actor}
    endpoint, _ = Endpoint.objects.update_or_create(project=project, defaults=settings)
    record(
        "llm.allowed",
        endpoint,
        actor=actor,
        project_id=project.pk,
        host=endpoint.host,
        budget=endpoint.token_budget,
    )


@transaction.atomic
def forbid_endpoint(project: Project, *, actor: User | None) -> None:
    require(actor, project.pk, Right.MANAGE)
    Endpoint.objects.filter(project=project).delete()
    project.studies.filter(summariser=Study.Summariser.LLM).update(
        summariser=Study.Summariser.EXTRACTIVE
    )
    for study in project.studies.exclude(llm_strategy=""):
        request_suggestions(study)
    project.studies.update(llm_strategy="")
    record("llm.forbidden", project, actor=actor, project_id=project.pk)


@transaction.atomic
def choose_helpers(study: Study, *, llm_strategy: str, summariser: str, actor: User | None) -> None:
    """Say what suggests labels and what drafts summaries. Failed suggestions are tried again."""
    require(actor, study.project_id, Right.MANAGE)
    if llm_strategy and study.is_timeline:
        raise Refusal(NOT_FOR_TIMELINES)
    if llm_strategy or summariser == Study.Summariser.LLM:
        allowed_endpoint(study)
    if (
        summariser == Study.Summariser.LOCAL
        and not study.trained_models.filter(purpose="summaries", is_in_use=True).exists()
    ):
        raise Refusal(gettext_noop("Train and promote a summary model first."))
    study.llm_strategy, study.summariser = llm_strategy, summariser
    study.save(update_fields=["llm_strategy", "summariser"])
    Prediction.objects.filter(item__study=study).exclude(failure="").delete()
    request_suggestions(study)
    record(
        "study.configured",
        study,
        actor=actor,
        project_id=study.project_id,
        strategy=llm_strategy,
        summariser=summariser,
    )


@transaction.atomic
def reword_prompt(study: Study, strategy: str, text: str, *, actor: User) -> None:
    require(actor, study.project_id, Right.REVIEW)
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    current = current_prompt(study, strategy)
    if (text := checked_text(text)) != current.text:
        prompt = study.prompts.create(
            strategy=strategy, version=current.version + 1, text=text, created_by=actor
        )
        record("prompt.reworded", prompt, actor=actor, project_id=study.project_id)


def request_trial(
    study: Study,
    *,
    strategies: Sequence[str],
    temperatures: Sequence[float | None],
    repeats: int,
    posts: int,
    per_label: int,
    actor: User,
) -> Job:
    require(actor, study.project_id, Right.REVIEW)
    if study.is_timeline:
        raise Refusal(NOT_FOR_TIMELINES)
    allowed_endpoint(study)
    return enqueue(
        LAB,
        study,
        actor=actor,
        strategies=strategies,
        temperatures=temperatures,
        repeats=repeats,
        posts=posts,
        per_label=per_label,
    )


def request_summary_trial(study: Study, *, actor: User) -> Job:
    require(actor, study.project_id, Right.REVIEW)
    return enqueue(SUMMARY_LAB, study, actor=actor)
