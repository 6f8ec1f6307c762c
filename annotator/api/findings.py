from collections.abc import Callable
from typing import Any

from rest_framework import serializers

from annotator.access import Right
from annotator.actions.findings.analyses import request_estimate
from annotator.api.base import Endpoint, operation
from annotator.api.operations import JobSerializer
from annotator.domain.findings.results import USUAL_MARGIN
from annotator.models import Job, Study, User
from annotator.models.findings import Analysis
from annotator.pipelines.findings.analyses import latest
from annotator.pipelines.findings.headlines import (
    agreement_headline,
    check_variable,
    estimate_headline,
    findings_headline,
)
from annotator.queries.findings.stamps import stamp_of

Kind = Analysis.Kind


class AgreementSerializer(serializers.Serializer):
    figures = serializers.DictField(
        allow_null=True, help_text="As the `agreement` command gives them."
    )
    counted_at = serializers.DateTimeField(allow_null=True)
    is_recounting = serializers.BooleanField()


class FindingsSerializer(AgreementSerializer):
    figures = serializers.DictField(
        allow_null=True, help_text="As the `findings` command gives them."
    )


class EstimateSerializer(serializers.Serializer):
    figures = serializers.DictField(
        allow_null=True, help_text="As `findings --estimate` gives them."
    )
    counted_at = serializers.DateTimeField(allow_null=True)
    is_stale = serializers.BooleanField()


class GroupingSerializer(serializers.Serializer):
    by = serializers.CharField(default="", help_text="A variable, or `language`, or `time`.")


class MarginSerializer(GroupingSerializer):
    margin = serializers.FloatField(default=USUAL_MARGIN, min_value=0.001, max_value=0.5)


class Agreement(Endpoint):
    @operation(Right.REVIEW, gives=AgreementSerializer)
    def get(self, user: User, study: Study) -> dict[str, Any]:
        """The latest agreement figures. A large study is recounted in the background."""
        return _answer(study, Kind.AGREEMENT, agreement_headline)


class Findings(Endpoint):
    @operation(Right.REVIEW, filters=GroupingSerializer, gives=FindingsSerializer)
    def get(self, user: User, study: Study, by: str) -> dict[str, Any]:
        """How common each label is among the final posts. A large study is counted in the background."""
        check_variable(study, by, is_estimated=False)
        return _answer(study, Kind.FINDINGS, lambda figures: findings_headline(figures, by))


class Estimate(Endpoint):
    @operation(Right.REVIEW, filters=MarginSerializer, gives=EstimateSerializer)
    def get(self, user: User, study: Study, by: str, margin: float) -> dict[str, Any]:
        """The last estimate of how common each label is in all the posts."""
        check_variable(study, by, is_estimated=True)
        stored = study.analyses.filter(kind=Kind.ESTIMATE).first()
        return {
            "figures": stored and estimate_headline(stored.figures, by, margin),
            "counted_at": stored and stored.counted_at,
            "is_stale": bool(stored and stored.stamp != stamp_of(study, Kind.ESTIMATE)),
        }

    @operation(Right.REVIEW, gives=JobSerializer, status=202)
    def post(self, user: User, study: Study) -> Job:
        """Make an estimate from the study's labelled random sample."""
        return request_estimate(study, actor=user)


def _answer(study: Study, kind: str, headline: Callable[[Any], object]) -> dict[str, Any]:
    stored, job = latest(study, kind)
    return {
        "figures": stored and headline(stored.figures),
        "counted_at": stored and stored.counted_at,
        "is_recounting": bool(job),
    }


IN_STUDY = {
    "/agreement": Agreement,
    "/findings": Findings,
    "/findings/estimate": Estimate,
}
