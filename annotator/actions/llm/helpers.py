"""Choosing what suggests a study's labels, and what drafts its summaries."""

from django.db import transaction
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.learning.registry import NOT_FOR_TIMELINES
from annotator.actions.learning.suggestions import SUGGEST, request_suggestions
from annotator.actions.operations.jobs import cancel_all, enqueue
from annotator.actions.pathways import SUMMARISE
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.models import Job, Study, User
from annotator.queries.llm import allowed_endpoint, failed_suggestions


@transaction.atomic
def choose_helpers(study: Study, *, llm_strategy: str, summariser: str, actor: User | None) -> None:
    """Calls that are no longer wanted stop at once. Failed suggestions are tried again."""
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
    changes = {
        SUGGEST: llm_strategy != study.llm_strategy,
        SUMMARISE: summariser != study.summariser,
    }
    outdated = [kind.name for kind, has_changed in changes.items() if has_changed]
    cancel_all(study.jobs.filter(queue=Job.Queue.LLM, kind__in=outdated), actor=actor)
    study.llm_strategy, study.summariser = llm_strategy, summariser
    study.save(update_fields=["llm_strategy", "summariser"])
    failed_suggestions(study).delete()
    request_suggestions(study)
    if changes[SUMMARISE]:
        enqueue(SUMMARISE, study)
    record(
        "study.configured",
        study,
        actor=actor,
        project_id=study.project_id,
        strategy=llm_strategy,
        summariser=summariser,
    )
