from typing import Any

from rest_framework import serializers

from annotator.access import Right, access_item, visible_items
from annotator.actions.pathways import edit_summary, sign_summary
from annotator.api.base import Endpoint, id_field, operation
from annotator.api.learning import MOST_PREDICTED_LENGTH, ScoredUnitSerializer
from annotator.domain.errors import Refusal
from annotator.domain.labelling.notes import checked_text
from annotator.formats.posts.records import MAX_POST_LENGTH
from annotator.models import Study, Summary, User
from annotator.pipelines.pathways.drafting import PathwayRow, pathway_rows
from annotator.pipelines.privacy.masking import masked_about
from annotator.queries.pathways import final_pathway, is_out_of_date
from annotator.queries.privacy.showing import shown
from inference.summaries.extractive import ExtractiveSummariser
from inference.summaries.faithfulness.omissions import omissions


class SummarySerializer(serializers.ModelSerializer):
    post = serializers.IntegerField(source="item_id")
    state = serializers.SerializerMethodField()
    text = serializers.SerializerMethodField()
    omitted = serializers.SerializerMethodField(
        help_text="Positions in `basis` of flagged sentences and subtypes that a draft leaves out."
    )

    class Meta:
        model = Summary
        fields = [
            "post",
            "chain",
            "part",
            "state",
            "text",
            "basis",
            "statements",
            "omitted",
            "failure",
            "revision",
            "signed_at",
        ]

    def get_state(self, summary: Summary) -> str:
        is_old = is_out_of_date(summary, final_pathway(summary.item))
        return Summary.State.STALE if is_old else summary.state

    def get_text(self, summary: Summary) -> str:
        return shown(summary.item.post, summary.text)

    def get_omitted(self, summary: Summary) -> list[int]:
        if self.get_state(summary) != Summary.State.DRAFT:
            return []
        passage = final_pathway(summary.item).passage(summary.place)
        return [omission.sentence for omission in omissions(summary.text, passage)]


class SummaryFilterSerializer(serializers.Serializer):
    post = id_field(source="item", required=False)


class SummaryChangeSerializer(serializers.Serializer):
    post = id_field()
    chain = id_field(default=0, help_text="Its position among the post’s chains, from 0.")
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
    may_omit = serializers.ListField(
        child=serializers.IntegerField(),
        default=list,
        help_text="Those of `omitted` that the summary need not repeat.",
    )


class Summaries(Endpoint):
    @operation(Right.REVIEW, filters=SummaryFilterSerializer, gives=SummarySerializer, pages=True)
    def get(self, user: User, study: Study, **filters: Any) -> Any:
        """Summaries. `statements` is null until the text has been checked."""
        summaries = Summary.objects.filter(item__in=visible_items(user, study), **filters)
        present = summaries.exclude(state=Summary.State.RETIRED)
        loaded = present.select_related("item__final", "item__post__flag")
        return loaded.prefetch_related("item__final__marks")

    @operation(Right.REVIEW, takes=EditSerializer, gives=SummarySerializer)
    def post(self, user: User, study: Study, post: int, text: str, **edit: Any) -> Summary:
        """Write or edit one part's summary. Names and contact details in it are masked."""
        item = access_item(user, study, post)
        return edit_summary(
            item, text=masked_about(item.post, checked_text(text)), **edit, actor=user
        )


class Signatures(Endpoint):
    @operation(Right.REVIEW, takes=SignatureSerializer, gives=SummarySerializer)
    def post(
        self,
        user: User,
        study: Study,
        post: int,
        confirmed: list[int],
        may_omit: list[int],
        **signature: Any,
    ) -> Summary:
        """Sign a summary."""
        return sign_summary(
            access_item(user, study, post),
            confirmed=set(confirmed),
            may_omit=set(may_omit),
            **signature,
            actor=user,
        )


class PathwayTextsSerializer(serializers.Serializer):
    texts = serializers.ListField(
        child=serializers.CharField(max_length=MAX_POST_LENGTH, trim_whitespace=False),
        max_length=500,
    )


class ChainSerializer(serializers.Serializer):
    units = serializers.ListField(child=serializers.IntegerField())
    summary = serializers.DictField(child=serializers.CharField(allow_null=True))


class PathwaySerializer(serializers.Serializer):
    flagged = serializers.BooleanField()
    flagged_units = serializers.ListField(child=serializers.IntegerField())
    units = ScoredUnitSerializer(many=True)
    chains = ChainSerializer(many=True)


class PathwaysSerializer(serializers.Serializer):
    results = PathwaySerializer(many=True)


def _drawn(texts: list[str], study: Study | None) -> dict[str, list[PathwayRow]]:
    """It always quotes, since other summarisers are too slow for a request."""
    if sum(map(len, texts)) > MOST_PREDICTED_LENGTH:
        raise Refusal("One call can hold %(most)s characters.", most=MOST_PREDICTED_LENGTH)
    return {"results": list(pathway_rows(texts, study, ExtractiveSummariser()))}


class Pathways(Endpoint):
    only_reads = True

    @operation(None, takes=PathwayTextsSerializer, gives=PathwaysSerializer)
    def post(self, user: User, texts: list[str]) -> dict[str, list[PathwayRow]]:
        """Labels, chains and summaries of up to 500 texts, by the starter. Nothing is stored."""
        return _drawn(texts, None)


class StudyPathways(Endpoint):
    only_reads = True

    @operation(Right.REVIEW, takes=PathwayTextsSerializer, gives=PathwaysSerializer)
    def post(self, user: User, study: Study, texts: list[str]) -> dict[str, list[PathwayRow]]:
        """The same as /pathway, with the study's model and screen."""
        return _drawn(texts, study)


IN_STUDY = {
    "/pathway": StudyPathways,
    "/summaries": Summaries,
    "/signatures": Signatures,
}
