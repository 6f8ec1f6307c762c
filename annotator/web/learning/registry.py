"""The registry: training, comparing, promoting."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, visible_items
from annotator.actions.learning import registry
from annotator.actions.learning.registry import TIMELINE_RECIPES
from annotator.actions.privacy.audit import record
from annotator.domain.learning import acceptance
from annotator.formats.datasets.writing import zip_folder
from annotator.models import Job, Study, TrainedModel
from annotator.models.operations.files import scratch
from annotator.pipelines.learning.classifying import has_starter, suggests_from_guide
from annotator.queries.learning import (
    comparison_with_current,
    headline,
    is_done_by_llm,
    responses_to_suggestions,
    seems_worse,
)
from annotator.queries.operations.jobs import latest_job
from annotator.web.forms import offer
from annotator.web.guards import Request, attempt, posted, study_view


class TrainForm(forms.Form):
    recipe = forms.ChoiceField(
        label=_("Recipe"),
        choices=TrainedModel.Recipe.choices,
        initial="quick",
        widget=forms.RadioSelect,
    )
    encoder = forms.CharField(
        label=_("Pretrained model"),
        max_length=300,
        required=False,
        help_text=_("A hub name or a folder. Leave it empty for the best that we know."),
    )


class CompareForm(forms.Form):
    first = forms.ModelChoiceField(None, label=_("First model"), empty_label=None)  # type: ignore[var-annotated]
    second = forms.ModelChoiceField(None, label=_("Second model"), empty_label=None)  # type: ignore[var-annotated]


class RollBackForm(forms.Form):
    roll_back = forms.UUIDField()


class AdoptForm(forms.Form):
    file = forms.FileField(label=_("A model’s zip file"))


@study_view(Right.MANAGE, "GET", "POST")
def models(request: Request, study: Study) -> HttpResponse:
    actor, trained = request.user, study.trained_models.order_by("-number")
    if posted(request, "roll_back"):
        if (named := RollBackForm(request.POST)).is_valid():
            registry.roll_back(
                get_object_or_404(trained, pk=named.cleaned_data["roll_back"]), actor=actor
            )
        return redirect("models", study.pk)
    train = TrainForm(posted(request, "train"))
    if study.is_timeline:
        offer(
            train,
            "recipe",
            [pair for pair in TrainedModel.Recipe.choices if pair[0] in TIMELINE_RECIPES],
        )
    compare = CompareForm(posted(request, "compare"))
    adopt = AdoptForm(posted(request, "adopt"), request.FILES or None)
    classifiers = trained.filter(purpose=TrainedModel.Purpose.LABELS)
    for name in compare.fields:
        offer(compare, name, classifiers)
    compare.initial = {"first": classifiers[1:2].first()}

    def follow(job: Job) -> HttpResponse:
        return redirect("job", study.pk, job.pk)

    accepted = acceptance(responses_to_suggestions(study))
    context: dict[str, Any] = {
        "acceptance": accepted,
        "accepted_labels": [
            (key, accepted.by_label[key]) for key in study.tree.keys if key in accepted.by_label
        ],
        "suggests_from_guide": suggests_from_guide(study.tree),
        "rows": [(model, headline(model)) for model in trained],
        "in_use": classifiers.filter(is_in_use=True).first(),
        "has_starter": has_starter(study.tree),
        "train": train,
        "compare": compare if compare.initial["first"] else None,
        "adopt": adopt,
        "training": latest_job(study, registry.TRAIN.name, actor),
        "comparison": latest_job(study, registry.COMPARE.name, actor),
    }
    return (
        attempt(
            train, lambda **choice: follow(registry.request_training(study, **choice, actor=actor))
        )
        or attempt(
            compare, lambda **pair: follow(registry.request_model_comparison(**pair, actor=actor))
        )
        or attempt(
            adopt, lambda file: follow(registry.upload_model(study, file.chunks(), actor=actor))
        )
        or render(request, "learning/list.html", context)
    )


@study_view(Right.MANAGE, "GET", "POST")
def model(request: Request, study: Study, model_id: UUID) -> HttpResponse:
    found = get_object_or_404(study.trained_models, pk=model_id)
    if request.method == "POST":
        registry.promote_model(
            found,
            even_if_worse="even_if_worse" in request.POST,
            replaces_llm="replaces_llm" in request.POST,
            actor=request.user,
        )
        messages.success(request, _("This model is now in use."))
        return redirect("model", study.pk, found.pk)
    test = found.test or {}
    errors = test.get("worst_errors", [])
    items = (
        visible_items(request.user, study)
        .select_related("post")
        .in_bulk([error["item"] for error in errors])
    )
    context = {
        "model": found,
        "scopes": [
            (name, test[name])
            for name in ("overall", "parents", "children")
            if test.get(name) and (test["children"] or name == "overall")
        ],
        "labels": [
            (key, test["labels"][key]) for key in study.tree.keys if key in test.get("labels", {})
        ],
        "errors": [
            error | {"item": item, "text": "".join(item.sentences[error["unit"] :][:1])}
            for error in errors
            if (item := items.get(error["item"]))
        ],
        "against": comparison_with_current(found),
        "seems_worse": not found.is_in_use and seems_worse(found),
        "is_done_by_llm": is_done_by_llm(study, found.purpose),
        "watt_hours": 1000 * (found.record.get("energy_kwh") or 0),
        "grams": 1000 * (found.record.get("co2_kg") or 0),
    }
    return render(request, "learning/model.html", context)


@study_view(Right.MANAGE)
def model_download(request: Request, study: Study, model_id: UUID) -> FileResponse:
    found = get_object_or_404(study.trained_models, pk=model_id)
    with scratch() as folder:
        zip_folder(found.folder, path := folder / "model.zip", is_packed=False)
        file = path.open("rb")  # Stays readable after its name is gone.
    record("model.exported", found, actor=request.user, project_id=study.project_id)
    return FileResponse(file, as_attachment=True, filename=f"model-{found.number}.zip")
