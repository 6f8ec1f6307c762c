from typing import Any

from rest_framework import serializers

from annotator.access import Right, access_item, visible_items
from annotator.actions.pathways import edit_summary, sign_summary
from annotator.api.base import Endpoint, id_field, operation
from annotator.models import Study, Summary, User
from annotator.queries.pathways import final_parts, is_out_of_date


class SummarySerializer(serializers.ModelSerializer):
    post = serializers.IntegerField(source="item_id")
    state = serializers.SerializerMethodField()

    class Meta:
        model = Summary
        fields = [
            "post",
            "part",
            "state",
            "text",
            "basis",
            "statements",
            "failure",
            "revision",
            "signed_at",
        ]

    def get_state(self, summary: Summary) -> str:
        is_old = is_out_of_date(summary, final_parts(summary.item))
        return Summary.State.STALE if is_old else summary.state


class SummaryFilterSerializer(serializers.Serializer):
    post = id_field(source="item", required=False)


class SummaryChangeSerializer(serializers.Serializer):
    post = id_field()
    part = serializers.CharField(max_length=60)
    based_on = serializers.IntegerField(
        help_text="The revision that you read, or 0 if there was none."
    )


class EditSerializer(SummaryChangeSerializer):
    text = serializers.CharField()


class SignatureSerializer(SummaryChangeSerializer):
    confirmed = serializers.ListField(
        child=serializers.IntegerField(),
        default=list,
        help_text="Positions of flagged statements that are right.",
    )


class Summaries(Endpoint):
    @operation(Right.REVIEW, filters=SummaryFilterSerializer, gives=SummarySerializer, pages=True)
    def get(self, user: User, study: Study, **filters: Any) -> Any:
        """Summaries. `statements` is null until the text has been checked."""
        summaries = Summary.objects.filter(item__in=visible_items(user, study), **filters)
        return summaries.select_related("item__final").prefetch_related("item__final__marks")

    @operation(Right.REVIEW, takes=EditSerializer, gives=SummarySerializer)
    def post(self, user: User, study: Study, post: int, **edit: Any) -> Summary:
        """Write or edit one part's summary."""
        return edit_summary(access_item(user, study, post), **edit, actor=user)


class Signatures(Endpoint):
    @operation(Right.REVIEW, takes=SignatureSerializer, gives=SummarySerializer)
    def post(
        self, user: User, study: Study, post: int, confirmed: list[int], **signature: Any
    ) -> Summary:
        """Sign a summary."""
        return sign_summary(
            access_item(user, study, post), confirmed=set(confirmed), **signature, actor=user
        )


IN_STUDY = {
    "/summaries": Summaries,
    "/signatures": Signatures,
}
