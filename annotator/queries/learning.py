from itertools import starmap

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import OuterRef
from django.db.models.functions import JSONArray
from django.utils import timezone

from annotator.domain.choices import Choice, carry_over
from annotator.domain.learning import Response
from annotator.models import Annotation, Mark, Study, TrainedModel
from inference.classifiers.evaluation import Comparison

MOST_RESPONSES = 5000


def model_in_use(study: Study, purpose: str = TrainedModel.Purpose.LABELS) -> TrainedModel | None:
    return study.trained_models.filter(purpose=purpose, is_in_use=True).defer("test").first()


def is_done_by_llm(study: Study, purpose: str) -> bool:
    if purpose == TrainedModel.Purpose.SUMMARIES:
        return study.summariser == Study.Summariser.LLM
    return bool(study.llm_strategy)


def headline(model: TrainedModel) -> float | None:
    """The one test figure by which models of its kind are told apart."""
    return model.test and model.test.get("micro_f1", model.test.get("rouge_l"))


def comparison_with_current(model: TrainedModel) -> Comparison | None:
    """The figures of both on the same texts, if the model in use is still the one it met."""
    current, against = model_in_use(model.study, model.purpose), model.record.get("against")
    return (
        against
        if against and against["source"] == (current.source if current else "starter")
        else None
    )


def seems_worse(model: TrainedModel) -> bool:
    if against := comparison_with_current(model):
        return against["difference"] < 0
    current = model_in_use(model.study, model.purpose)
    theirs, ours = current and headline(current), headline(model)
    return bool(theirs) and (ours or 0) < (theirs or 0)


def responses_to_suggestions(study: Study) -> list[Response]:
    """The latest first answers that were given with suggestions in view."""
    seats = study.assignments.filter(
        rater__isnull=False, status="submitted", is_held_back=False, shown__isnull=False
    )
    latest = seats.order_by("-finished_at").values("pk")[:MOST_RESPONSES]
    answers = Annotation.objects.filter(assignment__in=latest, revision=1)
    rows = answers.values_list("created_at", "assignment__shown", "spans").annotate(
        chosen=ArraySubquery(
            Mark.objects.filter(annotation=OuterRef("pk")).values(pair=JSONArray("unit", "key"))
        )
    )
    return [
        Response(
            timezone.localdate(at),
            carry_over(set(starmap(Choice, shown["choices"])), shown["spans"], spans),
            set(starmap(Choice, chosen)),
        )
        for at, shown, spans, chosen in rows
    ]
