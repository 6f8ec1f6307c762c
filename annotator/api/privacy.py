from typing import Any

from rest_framework import serializers

from annotator.access import Right
from annotator.actions.privacy.erasing import author_named, erase_author
from annotator.api.base import Endpoint, operation
from annotator.models import Erasure, Study, User


class ErasureSerializer(serializers.ModelSerializer):
    class Meta:
        model = Erasure
        fields = [
            "id",
            "kind",
            "project_name",
            "pseudonym",
            "removed",
            "downloads",
            "backups",
            "created_at",
            "finished_at",
        ]


class AuthorSerializer(serializers.Serializer):
    author = serializers.CharField(max_length=500, help_text="As imported, or the pseudonym.")


class Erasures(Endpoint):
    @operation(Right.ERASE, gives=ErasureSerializer, pages=True)
    def get(self, user: User, study: Study) -> Any:
        """Receipts. One is complete once it has `finished_at`."""
        return Erasure.objects.filter(project_id=study.project_id)

    @operation(Right.ERASE, takes=AuthorSerializer, gives=ErasureSerializer, status=202)
    def post(self, user: User, study: Study, author: str) -> Erasure:
        """Erase an author for good."""
        return erase_author(author_named(study.project, author), actor=user)


IN_STUDY = {
    "/erasures": Erasures,
}
