from typing import Any

from rest_framework import serializers

from annotator.access import Right
from annotator.actions.erasing import author_named, erase_author
from annotator.actions.safeguards import LIMITS, configure_project
from annotator.api.base import Endpoint, operation
from annotator.models import Erasure, Project, Study, User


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


class ErasureSerializer(serializers.ModelSerializer):
    class Meta:
        model = Erasure
        fields = ["id", "kind", "removed", "downloads", "backups", "created_at", "finished_at"]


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
