from typing import Any
from uuid import UUID

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotator.access import Right, access_export, visible_datasets
from annotator.actions.datasets import note_download, request_export
from annotator.api.base import Endpoint, operation
from annotator.api.operations import JobSerializer
from annotator.formats.datasets.writing import FORMATS
from annotator.models import Dataset, ExportFile, Job, Study, User


class FileSerializer(serializers.ModelSerializer):
    class Meta:
        model = ExportFile
        fields = ["id", "format", "with_raters", "size"]


class DatasetSerializer(serializers.ModelSerializer):
    files = FileSerializer(many=True)

    class Meta:
        model = Dataset
        fields = ["id", "name", "digest", "is_final_only", "counts", "files", "created_at"]


class ExportSerializer(serializers.Serializer):
    format = serializers.ChoiceField(list(FORMATS))
    dataset = serializers.UUIDField(
        default=None, help_text="Export this dataset rather than freeze a new one."
    )
    name = serializers.CharField(default="", max_length=100)
    is_final_only = serializers.BooleanField(default=True)
    with_raters = serializers.BooleanField(default=False)


class Datasets(Endpoint):
    @operation(Right.MANAGE, gives=DatasetSerializer, pages=True)
    def get(self, user: User, study: Study) -> Any:
        """Frozen datasets and their files."""
        return visible_datasets(study).prefetch_related("files")

    @operation(Right.MANAGE, takes=ExportSerializer, gives=JobSerializer, status=202)
    def post(self, user: User, study: Study, dataset: UUID | None, **choices: Any) -> Job:
        """Freeze and export. The job's result names the `file`."""
        frozen = get_object_or_404(visible_datasets(study), pk=dataset) if dataset else None
        return request_export(study, dataset=frozen, **choices, actor=user)


class OneFile(Endpoint):
    @operation(Right.MANAGE, gives=bytes)
    def get(self, user: User, study: Study, file_id: UUID) -> FileResponse:
        """Download an exported file."""
        file = access_export(study, file_id)
        note_download(file, actor=user)
        return FileResponse(
            file.file.open(),
            filename=file.download_name,
            content_type="application/octet-stream",
        )


IN_STUDY = {
    "/datasets": Datasets,
    "/files/<uuid:file_id>": OneFile,
}
