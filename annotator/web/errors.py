from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from annotator.web.guards import wants_json


def _as_json(request: HttpRequest, kind: str, message: str, status: int) -> HttpResponse | None:
    if request.path.startswith("/api/"):
        return JsonResponse(
            {"error": {"code": kind, "message": message, "invalid": {}}}, status=status
        )
    return (
        JsonResponse({"kind": kind, "message": message}, status=status)
        if wants_json(request)
        else None
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _(
        "This page does not exist, or your role does not include it. Ask your admin if you need it."
    )
    return _as_json(request, "not_found", advice, 404) or render(
        request, "error.html", {"advice": advice}, status=404
    )


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = _("This page had been open too long. Go back, reload it and try again.")
    return _as_json(request, "signed_out", advice, 403) or render(
        request, "error.html", {"advice": advice}, status=403
    )


def server_error(request: HttpRequest) -> HttpResponse:
    advice = _(
        "Something went wrong. Your saved work is safe. Try again, and tell your admin if it persists."
    )
    # Rendered without the request, since the database may be what failed.
    return _as_json(request, "server_error", advice, 500) or HttpResponse(
        render_to_string("error.html", {"advice": advice}), status=500
    )
