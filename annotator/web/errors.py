from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from annotator.web.guards import wants_json


def _error(request: HttpRequest, kind: str, advice: str, status: int) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse(
            {"error": {"code": kind, "message": advice, "invalid": {}}}, status=status
        )
    if wants_json(request):
        return JsonResponse({"kind": kind, "message": advice}, status=status)
    # After a fault, the page is made without the request: the database may be what failed.
    page = render_to_string("error.html", {"advice": advice}, request if status < 500 else None)
    return HttpResponse(page, status=status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _(
        "This page does not exist, or your role does not include it. Ask your admin if you need it."
    )
    return _error(request, "not_found", advice, 404)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = _("This page had been open too long. Go back, reload it and try again.")
    return _error(request, "signed_out", advice, 403)


def too_large(request: HttpRequest) -> HttpResponse:
    return _error(request, "too_large", _("A file can be at most 4 GB. Send it in parts."), 413)


def server_error(request: HttpRequest) -> HttpResponse:
    advice = _(
        "Something went wrong. Your saved work is safe. Try again, and tell your admin if it persists."
    )
    return _error(request, "server_error", advice, 500)
