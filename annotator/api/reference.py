"""The OpenAPI schema, and a plain page of it that needs no script."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.http import require_GET


@cache
def _schema() -> dict[str, Any]:
    from drf_spectacular.generators import SchemaGenerator

    with translation.override("en"):
        return SchemaGenerator().get_schema(public=True)


@require_GET
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(_schema())


def _type_of(node: dict[str, Any]) -> str:
    if "$ref" in node:
        return node["$ref"].rpartition("/")[2]
    if "enum" in node:
        return " | ".join(map(str, node["enum"]))
    return f"[{_type_of(node['items'])}]" if "items" in node else node.get("type", "any")


def _body_type(holder: dict[str, Any]) -> str:
    return next((_type_of(content["schema"]) for content in holder.get("content", {}).values()), "")


@require_GET
def reference(request: HttpRequest) -> HttpResponse:
    operations = [
        {
            "method": method.upper(),
            "path": path,
            "description": entry["description"],
            "filters": [one["name"] for one in entry.get("parameters", []) if one["in"] == "query"],
            "takes": _body_type(entry.get("requestBody", {})),
            "gives": [
                (status, _body_type(reply))
                for status, reply in entry["responses"].items()
                if status < "300"
            ],
        }
        for path, methods in _schema()["paths"].items()
        for method, entry in methods.items()
    ]
    shapes = {
        name: [
            (field, _type_of(node), field in shape.get("required", []), node.get("description", ""))
            for field, node in shape["properties"].items()
        ]
        for name, shape in _schema()["components"]["schemas"].items()
    }
    return render(request, "api_reference.html", {"operations": operations, "shapes": shapes})
