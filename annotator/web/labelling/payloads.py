"""The JSON that the workbench and the review desk send."""

import math
from typing import Any

import orjson
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_noop

from annotator.domain.errors import Refusal

NUMBER = (int, float)
OPTIONAL_ID = (int, type(None))


def body_of(request: HttpRequest, **shape: Any) -> dict[str, Any]:
    """Return the named fields. A shape is a type, several types, or [shape] for a list."""
    try:
        body = orjson.loads(request.body)
        if all(_fits(body.get(name), wanted) for name, wanted in shape.items()):
            return {name: body.get(name) for name in shape}
    except ValueError, AttributeError, TypeError:
        pass
    raise Refusal(gettext_noop("This page sent something unexpected. Reload it and try again."))


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(entry, shape[0]) for entry in value)
    if isinstance(value, int) and abs(value) > 2**62:
        return False
    if isinstance(value, str) and "\0" in value:
        return False
    return isinstance(value, shape) and (not isinstance(value, float) or math.isfinite(value))


def as_json(document: dict[str, Any]) -> HttpResponse:
    return HttpResponse(orjson.dumps(document), content_type="application/json")
