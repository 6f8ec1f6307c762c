"""What the endpoints share: the study in the path, paging, and their entry in the schema."""

import io
from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any

from django.core.exceptions import ValidationError as DjangoValidationError
from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.pagination import CursorPagination
from rest_framework.parsers import JSONParser
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.access import Right, access_study
from annotator.actions.privacy.showing import showing_posts
from annotator.api.errors import ErrorSerializer
from annotator.models import Study
from annotator.queries.privacy.showing import shown

ERROR_STATUSES = (400, 401, 403, 404, 409, 413, 415, 429)
PAGE_PARAMETERS = [
    OpenApiParameter("cursor", str),
    OpenApiParameter("page_size", int, description="At most 1000."),
]
_pages: dict[type, Any] = {}


class BoundedJSONParser(JSONParser):
    def parse(self, stream: Any, media_type: Any = None, parser_context: Any = None) -> Any:
        """`body` keeps to Django's size limit, which the stream does not."""
        return super().parse(
            io.BytesIO(parser_context["request"]._request.body), media_type, parser_context
        )


class Paging(CursorPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


class Endpoint(APIView):
    parser_classes: Any = [BoundedJSONParser]
    ordering: Any = "pk"
    only_reads = False  # True where a POST changes nothing.


class ShownText(serializers.CharField):
    """A post's text. Its `source` is the post."""

    def to_representation(self, value: Any) -> str:
        return shown(value)


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=2**62, **options)


def _page_of(serializer: type) -> Any:
    if serializer not in _pages:
        links = {name: serializers.CharField(allow_null=True) for name in ("next", "previous")}
        name = serializer.__name__.replace("Serializer", "Page")
        _pages[serializer] = inline_serializer(name, links | {"results": serializer(many=True)})
    return _pages[serializer]


def operation(
    right: Right | None,
    *,
    takes: Any = None,
    filters: Any = None,
    gives: Any = None,
    pages: bool = False,
    status: int = 200,
) -> Callable[[Any], Any]:
    """Describe a method and carry that description out.

    The method gets the user, the study, and the valid fields of `takes` or `filters`. What it
    returns goes through `gives`, a page at a time with `pages`. None is a 204.
    """

    def decorate(method: Any) -> Any:
        @wraps(method)
        def answer(view: Endpoint, request: Any, study_id: Any = None, **path: Any) -> Any:
            subject = [access_study(request.user, study_id, right)] if right else []
            with showing_posts(request.user, subject[0], right) if right else nullcontext():
                return respond(view, request, subject, path)

        def respond(view: Endpoint, request: Any, subject: list[Study], path: Any) -> Any:
            if takes or filters:
                given = takes(data=request.data) if takes else filters(data=request.query_params)
                given.is_valid(raise_exception=True)
                path |= given.validated_data
            result = method(view, request.user, *subject, **path)
            if result is None:
                return Response(status=204)
            if pages:
                return _paged(result, gives, request, view.ordering)
            return (
                Response(gives(result).data, status)
                if isinstance(gives, serializers.SerializerMetaclass)
                else result
            )

        answer.right = right  # type: ignore[attr-defined]
        responses: dict[Any, Any] = dict.fromkeys(ERROR_STATUSES, ErrorSerializer)
        if gives is bytes:
            responses[status, "application/octet-stream"] = bytes
        elif gives:
            responses[status] = _page_of(gives) if pages else gives
        if not gives or "None" in str(method.__annotations__["return"]):
            responses[204] = None
        name = method.__qualname__.replace(".", "_").lower()
        parameters = [*([filters] if filters else []), *(PAGE_PARAMETERS if pages else [])]
        return extend_schema(
            name,
            parameters=parameters,
            request=takes,
            responses=responses,
            description=method.__doc__,
        )(answer)

    return decorate


def _paged(rows: QuerySet, serializer: Any, request: Any, ordering: Any) -> Response:
    paging = Paging()
    paging.ordering = ordering
    try:
        page = paging.paginate_queryset(rows, request)
    except ValueError, DjangoValidationError:
        raise serializers.ValidationError({"cursor": ["Use the cursor as it was given."]}) from None
    return paging.get_paginated_response(serializer(page, many=True).data)
