from typing import Any

from annotator.models import Study, TrainedModel


def model_in_use(study: Study, purpose: str = TrainedModel.Purpose.LABELS) -> TrainedModel | None:
    return study.trained_models.filter(purpose=purpose, is_in_use=True).defer("test").first()


def headline(model: TrainedModel) -> float | None:
    """The one test figure by which models of its kind are told apart."""
    return model.test and model.test.get("micro_f1", model.test.get("rouge_l"))


def comparison_with_current(model: TrainedModel) -> dict[str, Any] | None:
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
