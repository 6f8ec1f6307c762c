"""Training, promoting and rolling back models."""

from collections.abc import Iterable
from pathlib import Path
from uuid import uuid4

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.learning.suggestions import request_suggestions
from annotator.actions.operations.jobs import JobKind, enqueue
from annotator.actions.privacy.audit import record
from annotator.actions.triage.scoring import request_rescoring
from annotator.domain.errors import Conflict, Refusal
from annotator.models import Job, Study, TrainedModel, User
from annotator.models.operations.files import StoredFile, scratch
from annotator.queries.learning import is_done_by_llm, seems_worse
from annotator.queries.triage.screen import is_risk_study

Purpose = TrainedModel.Purpose

TRAIN = JobKind("learning.train", gettext_noop("Training a model"), Job.Queue.TRAINING)
COMPARE = JobKind("learning.compare", gettext_noop("Comparing models"), Job.Queue.MODELS)
DOUBT = JobKind(
    "learning.find_suspects",
    gettext_noop("Looking for doubtful labels"),
    Job.Queue.TRAINING,
)
ADOPT = JobKind("learning.import_model", gettext_noop("Importing a model"), Job.Queue.TRAINING)


TIMELINE_RECIPES = ("quick", "best", "paper")
NOT_FOR_TIMELINES = gettext_noop("This is not available for timelines.")


class SeemsWorse(Conflict):
    def __init__(self) -> None:
        super().__init__(
            gettext_noop("This model scores lower than the one in use. Confirm to use it anyway.")
        )


def request_training(study: Study, recipe: str, *, encoder: str = "", actor: User) -> Job:
    require(actor, study.project_id, Right.MANAGE)
    return enqueue(TRAIN, study, actor=actor, recipe=recipe, encoder=encoder)


def request_due_retraining() -> None:
    for study in Study.objects.filter(retrain_after__gt=0):
        last = study.jobs.filter(kind=TRAIN.name).order_by("created_at").last()
        finals = study.items.filter(final_at__gt=last.created_at if last else study.created_at)
        if not (last and last.is_active) and finals[study.retrain_after - 1 :].exists():
            enqueue(TRAIN, study, recipe=TrainedModel.Recipe.QUICK, is_automatic=True)


def request_model_comparison(first: TrainedModel, second: TrainedModel, *, actor: User) -> Job:
    require(actor, first.study.project_id, Right.MANAGE)
    return enqueue(
        COMPARE, first.study, actor=actor, first_id=str(first.pk), second_id=str(second.pk)
    )


def request_suspects(study: Study, *, actor: User) -> Job:
    require(actor, study.project_id, Right.REVIEW)
    if study.is_timeline:
        raise Refusal(NOT_FOR_TIMELINES)
    return enqueue(DOUBT, study, actor=actor)


@transaction.atomic
def upload_model(study: Study, chunks: Iterable[bytes], *, actor: User) -> Job:
    require(actor, study.project_id, Right.MANAGE)
    upload = StoredFile(f"{study.project_id}/uploads/{uuid4()}")
    with scratch() as folder:
        with (folder / "upload").open("wb") as file:
            file.writelines(chunks)
        upload.put(folder / "upload")
    return enqueue(ADOPT, study, actor=actor, upload=upload.name)


@transaction.atomic
def register_model(model: TrainedModel, folder: Path) -> None:
    study = _locked(model.study)
    model.number = study.trained_models.aggregate(last=Max("number", default=0))["last"] + 1
    model.save()
    model.files.put(folder)
    record(
        "model.added",
        model,
        actor=model.created_by,
        project_id=study.project_id,
        recipe=model.recipe,
    )


@transaction.atomic
def promote_model(
    model: TrainedModel,
    *,
    even_if_worse: bool = False,
    replaces_llm: bool = False,
    actor: User | None,
) -> None:
    """A language model that does the same work carries on, unless `replaces_llm`."""
    require(actor, model.study.project_id, Right.MANAGE)
    check_promotable(model.purpose)
    if not even_if_worse and seems_worse(model):
        raise SeemsWorse
    _put_in_use(_locked(model.study), model.purpose, model, replaces_llm=replaces_llm)
    project_id = model.study.project_id
    record("model.promoted", model, actor=actor, project_id=project_id, replaces_llm=replaces_llm)


def check_promotable(purpose: str) -> None:
    if purpose == Purpose.SERVING:
        raise Refusal(
            gettext_noop(
                "A chat model is not promoted. Serve its folder, and allow that address as the project’s language model."
            )
        )


@transaction.atomic
def roll_back(model: TrainedModel, *, actor: User) -> None:
    """If this model is in use, go back to the one before it, or to what the study started with."""
    require(actor, model.study.project_id, Right.MANAGE)
    study = _locked(model.study)
    if study.trained_models.filter(pk=model.pk, is_in_use=True).update(promoted_at=None):
        earlier = study.trained_models.filter(purpose=model.purpose).exclude(promoted_at=None)
        _put_in_use(study, model.purpose, earlier.order_by("promoted_at").last())
        record("model.rolled_back", model, actor=actor, project_id=study.project_id)


def _locked(study: Study) -> Study:
    return Study.objects.select_for_update(no_key=True).get(pk=study.pk)


def _put_in_use(
    study: Study, purpose: str, model: TrainedModel | None, *, replaces_llm: bool = False
) -> None:
    row = Study.objects.filter(pk=study.pk)
    if purpose == Purpose.LABELS:
        if replaces_llm:
            row.update(llm_strategy="")
        request_suggestions(study)
        if is_risk_study(study):
            request_rescoring(study.project)
    elif replaces_llm or not is_done_by_llm(study, purpose):
        row.update(summariser=Study.Summariser.LOCAL if model else Study.Summariser.EXTRACTIVE)
    study.trained_models.filter(purpose=purpose).update(is_in_use=False)
    if model:
        model.is_in_use, model.promoted_at = True, timezone.now()
        model.save(update_fields=["is_in_use", "promoted_at"])
