from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotator.access import Right
from annotator.actions.learning.registry import promote_model, request_training
from annotator.api.base import Endpoint, operation
from annotator.api.operations import JobSerializer
from annotator.api.posts import UnitSerializer
from annotator.domain.errors import Refusal
from annotator.formats.posts.records import MAX_POST_LENGTH
from annotator.models import Job, Study, TrainedModel, User
from annotator.pipelines.learning.predicting import predicted_units
from annotator.queries.learning import model_in_use

MOST_PREDICTED_LENGTH = 100_000


class ModelSerializer(serializers.ModelSerializer):
    recipe = serializers.CharField(allow_blank=True)

    class Meta:
        model = TrainedModel
        fields = ["id", "number", "recipe", "dataset", "is_in_use", "record", "test", "created_at"]


class TrainingSerializer(serializers.Serializer):
    recipe = serializers.ChoiceField(TrainedModel.Recipe.values, default="quick")
    encoder = serializers.CharField(default="", max_length=300, help_text="A hub name or a folder.")


class PromotionSerializer(serializers.Serializer):
    even_if_worse = serializers.BooleanField(default=False)
    replaces_llm = serializers.BooleanField(
        default=False, help_text="Also stop using the project's language model for this work."
    )


class Models(Endpoint):
    @operation(Right.MANAGE, gives=ModelSerializer, pages=True)
    def get(self, user: User, study: Study) -> Any:
        """Trained models with their figures."""
        return study.trained_models.all()

    @operation(Right.MANAGE, takes=TrainingSerializer, gives=JobSerializer, status=202)
    def post(self, user: User, study: Study, **choice: Any) -> Job:
        """Train a model. The job's result names it."""
        return request_training(study, **choice, actor=user)


class Promotion(Endpoint):
    @operation(Right.MANAGE, takes=PromotionSerializer, gives=ModelSerializer)
    def post(self, user: User, study: Study, model_id: UUID, **choices: bool) -> TrainedModel:
        """Put a model in use."""
        model = get_object_or_404(study.trained_models, pk=model_id)
        promote_model(model, **choices, actor=user)
        return model


class TextsSerializer(serializers.Serializer):
    texts = serializers.ListField(
        child=serializers.CharField(max_length=MAX_POST_LENGTH, trim_whitespace=False),
        max_length=500,
    )
    is_whole = serializers.BooleanField(default=False, help_text="Take each text as one sentence.")


class ScoredUnitSerializer(UnitSerializer):
    scores = serializers.DictField(child=serializers.FloatField())


class PredictionsSerializer(serializers.Serializer):
    results = serializers.ListField(child=ScoredUnitSerializer(many=True))


class Predictions(Endpoint):
    only_reads = True

    # Not for juniors, who could otherwise get suggestions for a test item.
    @operation(Right.REVIEW, takes=TextsSerializer, gives=PredictionsSerializer)
    def post(self, user: User, study: Study, texts: list[str], is_whole: bool) -> dict[str, Any]:
        """Score up to 500 texts with the model in use. Nothing is stored."""
        if sum(map(len, texts)) > MOST_PREDICTED_LENGTH:
            raise Refusal("One call can hold %(most)s characters.", most=MOST_PREDICTED_LENGTH)
        return {
            "results": list(
                predicted_units(texts, study.tree, model_in_use(study), is_whole=is_whole)
            )
        }


IN_STUDY = {
    "/models": Models,
    "/models/<uuid:model_id>/promotion": Promotion,
    "/predict": Predictions,
}
