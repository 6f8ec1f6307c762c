from typing import Any

from django.db import transaction
from django.urls import reverse
from rest_framework import serializers

from annotator.access import Right, access_study, studies_of
from annotator.actions.accounts.team import invite
from annotator.actions.labelling.qualifying import require_qualifying
from annotator.actions.studies.projects import SETTINGS, configure_study, create_project, open_study
from annotator.api.base import Endpoint, operation
from annotator.domain.studies.schemes import (
    DEFAULT_SCHEME,
    builtin_names,
    builtin_scheme,
    parse_scheme,
)
from annotator.models import Membership, Project, Role, Study, User
from annotator.queries.findings.progress import state_counts


class SettingsSerializer(serializers.ModelSerializer):
    class Meta:
        model = Study
        fields = list(SETTINGS)


class StudySerializer(serializers.ModelSerializer):
    project = serializers.CharField()
    scheme = serializers.JSONField(source="tree.as_document")
    role = serializers.ChoiceField(Role.values)
    final_posts = serializers.SerializerMethodField()

    class Meta:
        model = Study
        fields = ["id", "project", "role", "scheme", "final_posts", *SETTINGS]

    def get_final_posts(self, study: Study) -> int:
        return state_counts(study)["final"]


class ProjectSerializer(serializers.ModelSerializer):
    class Meta:
        model = Project
        fields = ["id", "name", "studies"]


class NewStudySerializer(serializers.Serializer):
    scheme = serializers.ChoiceField(builtin_names(), default=DEFAULT_SCHEME)
    scheme_document = serializers.DictField(
        default=None, help_text="A scheme file's content, in place of `scheme`."
    )


class NewProjectSerializer(NewStudySerializer):
    name = serializers.CharField(max_length=100)
    is_live = serializers.BooleanField(default=False)


def _open(user: User, project: Project, scheme: str, scheme_document: Any) -> Study:
    tree = parse_scheme(scheme_document) if scheme_document else builtin_scheme(scheme)
    return access_study(user, open_study(project, tree, actor=user).pk, Right.MANAGE)


class Projects(Endpoint):
    @operation(None, gives=ProjectSerializer, pages=True)
    def get(self, user: User) -> Any:
        """Your projects, each with the ids of its studies."""
        return Project.objects.filter(pk__in=studies_of(user).values("project")).prefetch_related(
            "studies"
        )

    @operation(None, takes=NewProjectSerializer, gives=StudySerializer, status=201)
    @transaction.atomic
    def post(self, user: User, name: str, is_live: bool, **scheme: Any) -> Study:
        """Create a project, and get its first study."""
        return _open(user, create_project(name, is_live=is_live, actor=user), **scheme)


class OneStudy(Endpoint):
    @operation(Right.READ, gives=StudySerializer)
    def get(self, user: User, study: Study) -> Study:
        """A study with its scheme and settings."""
        return study

    @operation(Right.MANAGE, takes=SettingsSerializer, gives=StudySerializer)
    @transaction.atomic
    def patch(self, user: User, study: Study, **settings: Any) -> Study:
        """Change some of a study's settings."""
        is_required = settings.pop("requires_pass", study.requires_pass)
        configure_study(study, actor=user, **settings)
        if is_required != study.requires_pass:
            require_qualifying(
                study, is_required=is_required, pass_mark=study.pass_mark, actor=user
            )
        return study


class Siblings(Endpoint):
    @operation(Right.MANAGE, takes=NewStudySerializer, gives=StudySerializer, status=201)
    def post(self, user: User, study: Study, **scheme: Any) -> Study:
        """Add a study with another scheme to the same project."""
        return _open(user, study.project, **scheme)


class MemberSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="user.name")

    class Meta:
        model = Membership
        fields = ["user", "name", "role", "is_active"]


class InvitationSerializer(serializers.Serializer):
    role = serializers.ChoiceField(Role.values)
    path = serializers.CharField(read_only=True)


class Members(Endpoint):
    @operation(Right.MANAGE, gives=MemberSerializer, pages=True)
    def get(self, user: User, study: Study) -> Any:
        """The project's team."""
        return study.project.memberships.select_related("user")

    @operation(Right.MANAGE, takes=InvitationSerializer, gives=InvitationSerializer, status=201)
    def post(self, user: User, study: Study, role: str) -> dict[str, str]:
        """Make a single-use invitation link."""
        return {
            "role": role,
            "path": reverse("join", args=[invite(study.project, role, actor=user)]),
        }


IN_STUDY = {
    "": OneStudy,
    "/studies": Siblings,
    "/members": Members,
}
