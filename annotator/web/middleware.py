import time
from collections.abc import Callable

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.http import url_has_allowed_host_and_scheme

from annotator.access import SecondFactorNeeded
from annotator.domain.errors import Conflict, Refusal
from annotator.formats.posts.records import MAX_FILE_BYTES
from annotator.web.errors import too_large
from annotator.web.guards import Request, number_in, said, wants_json
from annotator.web.replays import answer_once


class PageMiddleware:
    """Speak the user's language, keep a busy login alive, keep posts out of caches, and show refusals."""

    def __init__(self, respond: Callable[[Request], HttpResponse]) -> None:
        self.respond = respond

    def __call__(self, request: Request) -> HttpResponse:
        _keep_signed_in(request)
        language = getattr(request.user, "language", "") or translation.get_language_from_request(
            request
        )
        with translation.override(language):
            # Before the body is read, since an upload is written to disk first.
            is_too_large = number_in(request.META, "CONTENT_LENGTH") > MAX_FILE_BYTES
            response = too_large(request) if is_too_large else answer_once(request, self.respond)
        response["Cache-Control"] = "no-store"
        return response

    def process_exception(self, request: Request, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refusal):
            return None
        if wants_json(request):
            body = {
                "kind": type(error).__name__,
                "message": said(error),
                "stamp": getattr(error, "stamp", ""),
            }
            return JsonResponse(body, status=409 if isinstance(error, Conflict) else 400)
        messages.error(request, said(error))
        if isinstance(error, SecondFactorNeeded):
            return redirect("mfa_activate_totp")
        return back(request) if request.method == "POST" else redirect("projects")


def _keep_signed_in(request: Request) -> None:
    """A login lasts from its last save, so save it when its owner acts. Polling is not acting."""
    is_polling = request.htmx and request.method == "GET"
    if request.user.is_authenticated and not is_polling:
        minute = int(time.time() // 60)
        if request.session.get("minute") != minute:
            request.session["minute"] = minute


def back(request: Request) -> HttpResponse:
    page = request.headers.get("Referer", "")
    return redirect(page if url_has_allowed_host_and_scheme(page, request.get_host()) else "/")
