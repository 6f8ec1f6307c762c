from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotator.access import Right, access_assignment
from annotator.actions.labelling.answering import decline_assignment
from annotator.actions.triage.flags import acknowledge_flag, close_flag, escalate_item
from annotator.actions.triage.settings import LIMITS, configure_project
from annotator.api.base import Endpoint, id_field, operation
from annotator.models import Flag, Project, Study, User


class FlagSerializer(serializers.ModelSerializer):
    id = serializers.IntegerField(source="pk")
    text = serializers.CharField(source="post.text")
    risk = serializers.FloatField(
        source="post.risk", allow_null=True, help_text="Null is unscored."
    )
    author = serializers.CharField(source="author.pseudonym", allow_null=True)

    class Meta:
        model = Flag
        fields = "id text author risk urgency reasons sentences state is_overdue raised_at rating outcome".split()


class FlagFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(Flag.State.values, default=Flag.State.OPEN)


class Flags(Endpoint):
    ordering = ("-urgency", "pk")

    @operation(Right.TRIAGE, filters=FlagFilterSerializer, gives=FlagSerializer, pages=True)
    def get(self, user: User, study: Study, state: str) -> Any:
        """The project's triage queue, most urgent first."""
        return study.project.flags.filter(state=state).select_related("post", "author")


class Acknowledgement(Endpoint):
    @operation(Right.TRIAGE)
    def post(self, user: User, study: Study, flag_id: int) -> None:
        """Take a flag, which stops its deadline."""
        acknowledge_flag(get_object_or_404(study.project.flags, pk=flag_id), actor=user)


class OutcomeSerializer(serializers.Serializer):
    rating = serializers.ChoiceField(Flag.Rating.values)
    outcome = serializers.ChoiceField(Flag.Outcome.values)
    note = serializers.CharField(default="", allow_blank=True)


class Outcome(Endpoint):
    @operation(Right.TRIAGE, takes=OutcomeSerializer)
    def post(self, user: User, study: Study, flag_id: int, **outcome: Any) -> None:
        """Rate a flagged post and record what was done."""
        close_flag(get_object_or_404(study.project.flags, pk=flag_id), **outcome, actor=user)


class HeldSerializer(serializers.Serializer):
    assignment = id_field()


class Escalations(Endpoint):
    @operation(Right.LABEL, takes=HeldSerializer)
    def post(self, user: User, study: Study, assignment: int) -> None:
        """Send a post that you hold to the triage queue."""
        escalate_item(access_assignment(user, study, assignment).item, actor=user)


class Declines(Endpoint):
    @operation(Right.LABEL, takes=HeldSerializer)
    def post(self, user: User, study: Study, assignment: int) -> None:
        """Hand a flagged post back, with no mark against you."""
        decline_assignment(study, assignment, actor=user)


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
    "/safeguards": Safeguards,
}
