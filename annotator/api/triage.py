from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotator.access import Right, access_assignment
from annotator.actions.labelling.answering import decline_assignment
from annotator.actions.triage.flags import escalate_item
from annotator.actions.triage.handling import close_flag, take_flag
from annotator.actions.triage.settings import LIMITS, configure_project
from annotator.api.base import Endpoint, ShownText, id_field, operation
from annotator.domain.errors import Refusal
from annotator.domain.triage.assessment import Assessment
from annotator.formats.posts.records import MAX_POST_LENGTH
from annotator.models import Flag, Project, Study, User
from annotator.models.triage import FlagEntry
from annotator.pipelines.triage.assessing import assess

MOST_SCREENED_LENGTH = 100_000


class FlagEntrySerializer(serializers.ModelSerializer):
    actor = serializers.CharField(source="actor.name", allow_null=True)

    class Meta:
        model = FlagEntry
        fields = ["id", "step", "actor", "created_at", "rating", "outcome", "note"]


class FlagSerializer(serializers.ModelSerializer):
    id = serializers.IntegerField(source="pk")
    text = ShownText(source="post", allow_blank=True, help_text="Empty until its names are masked.")
    risk = serializers.FloatField(
        source="post.risk", allow_null=True, help_text="Null is unscored."
    )
    author = serializers.CharField(source="author.pseudonym", allow_null=True)
    history = FlagEntrySerializer(many=True)

    class Meta:
        model = Flag
        fields = "id text author risk urgency reasons kinds recency sentences state is_overdue raised_at rating outcome history".split()


class FlagFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(Flag.State.values, default=Flag.State.OPEN)


class Flags(Endpoint):
    ordering = ("-urgency", "pk")

    @operation(Right.TRIAGE, filters=FlagFilterSerializer, gives=FlagSerializer, pages=True)
    def get(self, user: User, study: Study, state: str) -> Any:
        """The project's triage queue, most urgent first."""
        flags = study.project.flags.filter(state=state).select_related("post", "author")
        return flags.prefetch_related("history__actor")


class Acknowledgement(Endpoint):
    @operation(Right.TRIAGE)
    def post(self, user: User, study: Study, flag_id: int) -> None:
        """Take a flag, which stops its deadline."""
        take_flag(get_object_or_404(study.project.flags, pk=flag_id), actor=user)


class Takeover(Endpoint):
    @operation(Right.TRIAGE)
    def post(self, user: User, study: Study, flag_id: int) -> None:
        """Take a flag from the colleague who holds it."""
        flag = get_object_or_404(study.project.flags, pk=flag_id)
        take_flag(flag, seen_as=Flag.State.ACKNOWLEDGED, actor=user)


class FlagReopening(Endpoint):
    @operation(Right.TRIAGE)
    def post(self, user: User, study: Study, flag_id: int) -> None:
        """Take a closed flag, to record another outcome. The earlier one stays in its history."""
        flag = get_object_or_404(study.project.flags, pk=flag_id)
        take_flag(flag, seen_as=Flag.State.CLOSED, actor=user)


class OutcomeSerializer(serializers.Serializer):
    rating = serializers.ChoiceField(Flag.Rating.values)
    outcome = serializers.ChoiceField(Flag.Outcome.values)
    note = serializers.CharField(default="", allow_blank=True)
    based_on = id_field(default=None, help_text="The id of the last entry of `history` you saw.")


class Outcome(Endpoint):
    @operation(Right.TRIAGE, takes=OutcomeSerializer)
    def post(self, user: User, study: Study, flag_id: int, **outcome: Any) -> None:
        """Rate a flagged post and record what was done. One that a colleague holds is refused."""
        close_flag(get_object_or_404(study.project.flags, pk=flag_id), **outcome, actor=user)


class HeldSerializer(serializers.Serializer):
    assignment = id_field()


class EscalationSerializer(HeldSerializer):
    key = serializers.CharField(
        default="", max_length=64, help_text="Your own id for it, which makes a resend harmless."
    )


class Escalations(Endpoint):
    @operation(Right.LABEL, takes=EscalationSerializer)
    def post(self, user: User, study: Study, assignment: int, key: str) -> None:
        """Send a post that you hold to the triage queue."""
        escalate_item(access_assignment(user, study, assignment).item, key=key, actor=user)


class Declines(Endpoint):
    @operation(Right.LABEL, takes=HeldSerializer)
    def post(self, user: User, study: Study, assignment: int) -> None:
        """Hand a flagged post back, with no mark against you."""
        decline_assignment(study, assignment, actor=user)


class ScreenedTextsSerializer(serializers.Serializer):
    texts = serializers.ListField(
        child=serializers.CharField(max_length=MAX_POST_LENGTH, trim_whitespace=False),
        max_length=500,
    )


class AssessmentSerializer(serializers.Serializer):
    flagged = serializers.BooleanField()
    score = serializers.FloatField()
    kinds = serializers.ListField(child=serializers.CharField())
    recency = serializers.CharField(allow_blank=True, help_text="`now`, `past` or empty.")
    reasons = serializers.ListField(child=serializers.CharField())
    spans = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))


class AssessmentsSerializer(serializers.Serializer):
    results = AssessmentSerializer(many=True)


class Screening(Endpoint):
    only_reads = True

    @operation(Right.TRIAGE, takes=ScreenedTextsSerializer, gives=AssessmentsSerializer)
    def post(self, user: User, study: Study, texts: list[str]) -> dict[str, list[Assessment]]:
        """Say which of up to 500 texts triage would flag. Nothing is stored, and no flag raised."""
        if sum(map(len, texts)) > MOST_SCREENED_LENGTH:
            raise Refusal("One call can hold %(most)s characters.", most=MOST_SCREENED_LENGTH)
        return {"results": list(assess(texts, study.project_id))}


class SafeguardsSerializer(serializers.ModelSerializer):
    class Meta:
        model = Project
        fields = ["is_live", "protocol", "requires_second_factor", *LIMITS]
        extra_kwargs: dict[str, Any] = {
            name: {"min_value": least, "max_value": most} for name, (least, most) in LIMITS.items()
        } | {"protocol": {"max_length": 10_000}}


class Safeguards(Endpoint):
    @operation(Right.READ, gives=SafeguardsSerializer)
    def get(self, user: User, study: Study) -> Project:
        """The project's settings for triage, exposure and retention."""
        return study.project

    @operation(Right.MANAGE, takes=SafeguardsSerializer, gives=SafeguardsSerializer)
    def patch(self, user: User, study: Study, **settings: Any) -> Project:
        """Change some of them. A retention period that would erase posts now is refused."""
        configure_project(study.project, actor=user, **settings)
        return study.project


IN_STUDY = {
    "/declines": Declines,
    "/escalations": Escalations,
    "/flags": Flags,
    "/flags/<int:flag_id>/acknowledgement": Acknowledgement,
    "/flags/<int:flag_id>/outcome": Outcome,
    "/flags/<int:flag_id>/reopening": FlagReopening,
    "/flags/<int:flag_id>/takeover": Takeover,
    "/safeguards": Safeguards,
    "/screen": Screening,
}
