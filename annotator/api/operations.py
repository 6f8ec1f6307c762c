from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotator.access import Right, visible_jobs
from annotator.actions.operations.jobs import cancel_job, retry_job
from annotator.api.base import Endpoint, operation
from annotator.models import Job, Study, User


class JobSerializer(serializers.ModelSerializer):
    title = serializers.CharField()
    error = serializers.CharField(source="error_text", allow_blank=True)

    class Meta:
        model = Job
        fields = [
            "id",
            "title",
            "state",
            "done",
            "total",
            "result",
            "error",
            "created_at",
            "finished_at",
        ]


class JobFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(Job.State.values, required=False)


class Jobs(Endpoint):
    @operation(Right.READ, filters=JobFilterSerializer, gives=JobSerializer, pages=True)
    def get(self, user: User, study: Study, **filters: Any) -> Any:
        """Your jobs, or for an admin the study's."""
        return visible_jobs(user, study).filter(**filters)


class OneJob(Endpoint):
    @operation(Right.READ, gives=JobSerializer)
    def get(self, user: User, study: Study, job_id: UUID) -> Job:
        """A job's progress and result."""
        return get_object_or_404(visible_jobs(user, study), pk=job_id)

    @operation(Right.READ)
    def post(self, user: User, study: Study, job_id: UUID) -> None:
        """Try a failed or cancelled job again."""
        retry_job(get_object_or_404(visible_jobs(user, study), pk=job_id), actor=user)

    @operation(Right.READ)
    def delete(self, user: User, study: Study, job_id: UUID) -> None:
        """Cancel a job."""
        cancel_job(get_object_or_404(visible_jobs(user, study), pk=job_id), actor=user)


IN_STUDY = {
    "/jobs": Jobs,
    "/jobs/<uuid:job_id>": OneJob,
}
