from typing import Any

from rest_framework import serializers

from annotator.access import Right
from annotator.api.base import Endpoint, operation
from annotator.models import Study, User
from annotator.pipelines.findings.agreement import current_count, headline_figures


class AgreementSerializer(serializers.Serializer):
    figures = serializers.DictField(
        allow_null=True, help_text="As the `agreement` command gives them."
    )
    counted_at = serializers.DateTimeField(allow_null=True)
    is_recounting = serializers.BooleanField()


class Agreement(Endpoint):
    @operation(Right.REVIEW, gives=AgreementSerializer)
    def get(self, user: User, study: Study) -> dict[str, Any]:
        """The latest agreement figures. A large study is recounted in the background."""
        count, job = current_count(study)
        return {
            "figures": count and headline_figures(count.figures),
            "counted_at": count and count.counted_at,
            "is_recounting": bool(job),
        }


IN_STUDY = {
    "/agreement": Agreement,
}
