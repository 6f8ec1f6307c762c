from typing import Any

from rest_framework import serializers

from annotator.access import Right, access_assignment, access_item, visible_annotations
from annotator.actions.labelling.answering import Answer, skip_assignment, submit_annotation
from annotator.actions.labelling.queue import claim_next
from annotator.actions.labelling.reviewing import adjudicate, reopen_item
from annotator.api.base import Endpoint, id_field, operation
from annotator.api.posts import UnitSerializer, units_of
from annotator.domain.choices import choices_in, keys_by_unit
from annotator.domain.errors import Refusal
from annotator.domain.pathways.chains import Chains
from annotator.models import Annotation, Assignment, Item, Study, User
from annotator.queries.labelling.answers import item_version
from annotator.queries.labelling.reviews import disputed_items
from annotator.queries.labelling.seats import seat_document


def _labels_field(**options: Any) -> serializers.ListField:
    keys = serializers.ListField(child=serializers.CharField(max_length=200))
    return serializers.ListField(
        child=keys, help_text="A list of keys for each unit, in order.", **options
    )


def _chains_field() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        default=None,
        allow_null=True,
        help_text="For each chain, the positions of its units, from 0.",
    )


def _check_count(labels: list[list[str]], item: Item) -> None:
    if len(labels) != len(item.spans):
        raise Refusal(
            "Give one list of labels for each of the %(count)s units.", count=len(item.spans)
        )


class AssignmentSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    post = serializers.IntegerField(source="item")
    text = serializers.CharField()
    units = UnitSerializer(many=True, help_text="Their labels are the model's suggestions.")
    suggested_chains = _chains_field()
    revision = serializers.IntegerField()
    version = serializers.CharField(help_text="Of the guide, the sentences and the text.")
    why_no_suggestions = serializers.CharField(allow_blank=True)
    notice = serializers.CharField(
        allow_blank=True, help_text="`flagged` or `unscored`: warn before showing it."
    )
    timeline = serializers.JSONField(
        allow_null=True, help_text="In a timeline study, the `messages`."
    )


class Queue(Endpoint):
    @operation(Right.LABEL, gives=AssignmentSerializer)
    def post(self, user: User, study: Study) -> dict[str, Any] | None:
        """Claim your next post, or get the one that you hold. 204 if none is free."""
        if not (seat := claim_next(study, actor=user)):
            return None
        document = seat_document(seat)
        return {**document, "units": units_of(seat.item, document["suggestions"])}


class SkipSerializer(serializers.Serializer):
    assignment = id_field()
    reason = serializers.ChoiceField(Assignment.SkipReason.values)


class Skips(Endpoint):
    @operation(Right.LABEL, takes=SkipSerializer)
    def post(self, user: User, study: Study, assignment: int, reason: str) -> None:
        """Give up a post that you hold."""
        skip_assignment(study, assignment, reason, actor=user)


class AnnotationSerializer(serializers.ModelSerializer):
    post = serializers.IntegerField(source="item_id")
    labels = serializers.SerializerMethodField()
    guide_version = serializers.IntegerField(source="scheme.version")

    class Meta:
        model = Annotation
        fields = [
            "id",
            "post",
            "kind",
            "revision",
            "guide_version",
            "spans",
            "labels",
            "chains",
            "onset",
            "created_at",
        ]

    def get_labels(self, annotation: Annotation) -> list[list[str]]:
        return keys_by_unit(annotation.choices, len(annotation.spans))


class NewAnnotationSerializer(serializers.Serializer):
    assignment = id_field()
    labels = _labels_field()
    chains = _chains_field()
    based_on = id_field(default=0, help_text="The revision that you are correcting.")
    onset = id_field(default=None, help_text="In a timeline, the id of the first telling message.")
    note = serializers.CharField(default="", allow_blank=True)
    version = serializers.CharField(
        default=None, help_text="The version that you labelled. By default, the last one claimed."
    )


class AnnotationFilterSerializer(serializers.Serializer):
    post = id_field(source="item", required=False)
    kind = serializers.ChoiceField(Annotation.Kind.values, required=False)


class Annotations(Endpoint):
    @operation(
        Right.READ, filters=AnnotationFilterSerializer, gives=AnnotationSerializer, pages=True
    )
    def get(self, user: User, study: Study, **filters: Any) -> Any:
        """Your own answers, final labels and, for seniors, the answers on settled or disputed posts."""
        return (
            visible_annotations(user, study).filter(**filters).prefetch_related("marks", "scheme")
        )

    @operation(Right.LABEL, takes=NewAnnotationSerializer, gives=AnnotationSerializer, status=201)
    def post(
        self,
        user: User,
        study: Study,
        assignment: int,
        labels: list[list[str]],
        based_on: int,
        note: str,
        onset: int | None,
        chains: Chains | None,
        version: str | None,
    ) -> Annotation:
        """Submit your labels. Sending the same ones twice stores them once."""
        _check_count(labels, access_assignment(user, study, assignment).item)
        return submit_annotation(
            study,
            assignment,
            Answer(choices_in(labels), note=note, onset=onset, chains=chains, version=version),
            based_on=based_on,
            actor=user,
        )


class DisputeSerializer(serializers.Serializer):
    post = serializers.IntegerField(source="pk")
    dispute = serializers.ChoiceField(Item.Dispute.values)
    version = serializers.SerializerMethodField()

    def get_version(self, item: Item) -> str:
        return item_version(item)


class NewAdjudicationSerializer(serializers.Serializer):
    post = id_field()
    version = serializers.CharField(help_text="From the list of disputes.")
    labels = _labels_field()
    chains = _chains_field()
    onset = id_field(default=None)
    reason = serializers.CharField(default="", allow_blank=True)


class Adjudications(Endpoint):
    @operation(Right.REVIEW, gives=DisputeSerializer, pages=True)
    def get(self, user: User, study: Study) -> Any:
        """The disputes that you can decide."""
        return disputed_items(user, study).select_related("post")

    @operation(
        Right.REVIEW, takes=NewAdjudicationSerializer, gives=AnnotationSerializer, status=201
    )
    def post(
        self,
        user: User,
        study: Study,
        post: int,
        version: str,
        labels: list[list[str]],
        reason: str,
        onset: int | None,
        chains: Chains | None,
    ) -> Annotation:
        """Decide a dispute."""
        _check_count(labels, item := access_item(user, study, post))
        return adjudicate(
            item,
            choices_in(labels),
            reason=reason,
            onset=onset,
            chains=chains,
            based_on=version,
            actor=user,
        )


class Reopening(Endpoint):
    @operation(Right.REVIEW)
    def post(self, user: User, study: Study, post_id: int) -> None:
        """Return a final post to the disputes."""
        reopen_item(access_item(user, study, post_id), actor=user)


IN_STUDY = {
    "/posts/<int:post_id>/reopening": Reopening,
    "/queue": Queue,
    "/skips": Skips,
    "/annotations": Annotations,
    "/adjudications": Adjudications,
}
