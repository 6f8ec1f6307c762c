from typing import Any, TypedDict, cast

from django.conf import settings
from django.db import transaction
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser

from annotator.access import Right, access_item
from annotator.actions.posts.imports import start_import, upload_file
from annotator.api.base import Endpoint, ShownText, operation
from annotator.api.operations import JobSerializer
from annotator.domain.choices import keys_by_unit
from annotator.formats.datasets.writers.posts import write_lines
from annotator.formats.nameless import nameless_file
from annotator.formats.posts.columns import ROLES
from annotator.formats.posts.records import LAYOUTS, MAX_POST_LENGTH
from annotator.models import Import, Item, Job, Split, Study, User
from annotator.models.posts.imports import Options
from annotator.pipelines.posts.importing.files import import_file, uploaded_gold
from annotator.queries.posts.search import matching_items
from annotator.queries.posts.timelines import Message, timeline_document
from annotator.queries.privacy.showing import shown

MOST_POSTS = 10_000


class UnitSerializer(serializers.Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    text = serializers.CharField()
    labels = serializers.ListField(
        child=serializers.CharField(), allow_null=True, help_text="Null until there are any."
    )


class ShownUnit(TypedDict):
    start: int
    end: int
    text: str
    labels: list[str] | None


def units_of(item: Item, labels: Any) -> list[ShownUnit]:
    text = shown(item.post)
    listed = zip(item.spans, labels or [None] * len(item.spans), strict=True)
    return [
        {"start": start, "end": end, "text": text[start:end], "labels": keys}
        for (start, end), keys in listed
    ]


class PostSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    text = ShownText(source="post")
    language = serializers.CharField(source="post.language")
    split = serializers.ChoiceField(Split.values, source="post.split")
    conversation = serializers.UUIDField(source="post.conversation", allow_null=True)
    turn = serializers.IntegerField(source="post.turn", allow_null=True)
    speaker = serializers.CharField(source="post.speaker", help_text="A role, or a pseudonym.")
    is_final = serializers.SerializerMethodField()
    units = serializers.SerializerMethodField()

    messages = serializers.SerializerMethodField(
        help_text="In a timeline study; `text` is then only the first stored."
    )

    def get_messages(self, item: Item) -> list[Message] | None:
        return (
            timeline_document(item, shows_model=False)["messages"]
            if item.study.is_timeline
            else None
        )

    def get_is_final(self, item: Item) -> bool:
        return item.final_id is not None

    @extend_schema_field(UnitSerializer(many=True))
    def get_units(self, item: Item) -> list[ShownUnit]:
        return units_of(
            item, item.final and keys_by_unit(item.final.choices_on(item), len(item.spans))
        )


class FilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(Item.State.values[1:], required=False)
    label = serializers.CharField(required=False, help_text="A final label's key.")  # type: ignore[assignment]
    split = serializers.ChoiceField(Split.values, required=False)
    rater = serializers.IntegerField(required=False, min_value=1, max_value=2**62)
    since = serializers.DateField(required=False)
    until = serializers.DateField(required=False)


class SearchSerializer(FilterSerializer):
    text = serializers.CharField(required=False, max_length=200)
    author = serializers.CharField(required=False, max_length=200)


class NewPostSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=MAX_POST_LENGTH, trim_whitespace=False)
    id = serializers.CharField(default="", max_length=500)
    author = serializers.CharField(default="", max_length=500)
    date = serializers.DateTimeField(default=None)
    split = serializers.ChoiceField(Split.values, default=None)
    labels = serializers.ListField(child=serializers.CharField(), default=None)
    conversation = serializers.CharField(required=False, max_length=500)
    speaker = serializers.CharField(required=False, max_length=500)

    def validate_text(self, text: str) -> str:
        if text.isspace():
            self.fields["text"].fail("blank")
        return text


class NewPostsSerializer(serializers.Serializer):
    posts = serializers.ListField(child=NewPostSerializer(), min_length=1, max_length=MOST_POSTS)


class CountsSerializer(serializers.Serializer):
    posts = serializers.IntegerField()
    labelled = serializers.IntegerField()
    duplicates = serializers.IntegerField()
    rejected = serializers.IntegerField()


def _matching(user: User, study: Study, filters: dict[str, Any]) -> Any:
    return (
        matching_items(user, study, filters)
        .select_related("post", "final")
        .prefetch_related("final__marks")
    )


class Posts(Endpoint):
    @operation(Right.READ, filters=FilterSerializer, gives=PostSerializer, pages=True)
    def get(self, user: User, study: Study, **filters: Any) -> Any:
        """Masked posts with their final labels. A junior gets only those that they labelled."""
        return _matching(user, study, filters)

    @operation(Right.MANAGE, takes=NewPostsSerializer, gives=CountsSerializer, status=201)
    def post(self, user: User, study: Study, posts: list[dict[str, Any]]) -> dict[str, int]:
        """Add up to 10,000 posts, all or none. They are listed once a worker has masked them."""
        batch = Import(study=study, created_by=user, file_name="api.jsonl")
        with nameless_file(settings.HOME) as path, transaction.atomic():
            write_lines(posts, path)
            return import_file(batch, path, is_dry_run=False, progress=lambda done, total: None)


class Search(Endpoint):
    only_reads = True

    @operation(Right.READ, takes=SearchSerializer, gives=PostSerializer, pages=True)
    def post(self, user: User, study: Study, **filters: Any) -> Any:
        """Find posts by their words, which must stay out of URLs. Post the same body to `next`."""
        return _matching(user, study, filters)


class OnePost(Endpoint):
    @operation(Right.READ, gives=PostSerializer)
    def get(self, user: User, study: Study, post_id: int) -> Item:
        """One masked post."""
        return access_item(user, study, post_id)


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField()
    gold = serializers.FileField(default=None, help_text="A label for each author.")
    encoding = serializers.CharField(default="", max_length=30)
    roles = serializers.JSONField(
        default=dict, binary=True, help_text='Which column is what, as in {"text": "Q1"}.'
    )
    layout = serializers.ChoiceField(LAYOUTS, default="")
    date_order = serializers.ChoiceField(["dmy", "mdy"], default="")
    split = serializers.ChoiceField(Split.values, default=None)
    skips_bad_rows = serializers.BooleanField(default=False)
    is_dry_run = serializers.BooleanField(default=False)

    def validate_roles(self, roles: object) -> dict[str, str]:
        columns = serializers.DictField(child=serializers.CharField(allow_blank=True))
        chosen = columns.run_validation(roles)
        for role in chosen:
            serializers.ChoiceField(ROLES).run_validation(role)
        return chosen


class Imports(Endpoint):
    parser_classes = [MultiPartParser]

    @operation(Right.MANAGE, takes=UploadSerializer, gives=JobSerializer, status=202)
    def post(
        self, user: User, study: Study, file: Any, gold: Any, is_dry_run: bool, **options: Any
    ) -> Job:
        """Import a file of any supported format. The job's result has the counts."""
        batch = upload_file(
            study,
            file.name,
            file.chunks(),
            options=cast(Options, options) | uploaded_gold(study, gold),
            actor=user,
        )
        return start_import(batch, {}, is_dry_run=is_dry_run, actor=user)


IN_STUDY = {
    "/posts": Posts,
    "/posts/search": Search,
    "/posts/<int:post_id>": OnePost,
    "/imports": Imports,
}
