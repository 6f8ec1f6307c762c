"""Wording what a language model is asked, and trying it."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.learning.registry import NOT_FOR_TIMELINES
from annotator.actions.operations.jobs import JobKind, enqueue
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.domain.labelling.notes import checked_text
from annotator.models import Job, Study, User
from annotator.queries.llm import allowed_endpoint, current_prompt, endpoint_of

LAB = JobKind("llm.compare_strategies", gettext_noop("Trying prompts"), Job.Queue.LLM)
SUMMARY_LAB = JobKind(
    "llm.compare_summarisers",
    gettext_noop("Comparing summarisers"),
    Job.Queue.TRAINING,
    asks_llm=lambda study: bool(endpoint_of(study)),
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
