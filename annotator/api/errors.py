"""The one shape that every error has."""

import re
from typing import Any

from django.core.exceptions import RequestDataTooBig
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.domain.errors import Conflict, Refusal


class CauseSerializer(serializers.Serializer):
    code = serializers.CharField()
    message = serializers.CharField()
    invalid = serializers.DictField(help_text="For code `invalid`, what is wrong with each field.")


class ErrorSerializer(serializers.Serializer):
    error = CauseSerializer()


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    def shaped(code: str, message: object, invalid: Any = None) -> dict[str, Any]:
        return {"error": {"code": code, "message": str(message), "invalid": invalid or {}}}

    if isinstance(error, Refusal):
        code = re.sub(r"(?<!^)(?=[A-Z])", "_", type(error).__name__).lower()
        return Response(shaped(code, error), 409 if isinstance(error, Conflict) else 400)
    if isinstance(error, RequestDataTooBig | RecursionError):
        return Response(
            shaped("too_large", "A JSON body can be 20 MB, and not deeply nested."), 413
        )
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        fields = response.data if isinstance(response.data, dict) else {"body": response.data}
        response.data = shaped("invalid", "Some fields are not valid.", fields)
    elif response.status_code == 404:
        response.data = shaped(
            "not_found", "This does not exist, or your role does not include it."
        )
    else:
        response.data = shaped(response.data["detail"].code, response.data["detail"])
    return response
