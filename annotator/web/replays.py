"""A form that arrives twice, by a double click or a reload, is acted on once."""

import re
from collections.abc import Callable

from django.core.cache import cache
from django.http import HttpResponse
from django.shortcuts import redirect

from annotator.models.sql import advisory_lock
from annotator.web.guards import Request

# static/js/forms.js gives each sending a random name, and reads it back from the cookie.
FIELD = COOKIE = "sending"
REMEMBERED_SECONDS = 24 * 3600


def answer_once(request: Request, respond: Callable[[Request], HttpResponse]) -> HttpResponse:
    is_form = request.method == "POST" and "form" in (request.content_type or "")
    sending = request.POST.get(FIELD, "") if is_form and request.user.is_authenticated else ""
    if not re.fullmatch(r"\w{16,40}", sending, re.ASCII):
        return respond(request)
    key = f"sending:{request.user.pk}:{sending}"
    # By page, so that nobody saves between a colleague's check for staleness and their write.
    with advisory_lock(f"form {request.path}"):
        if place := cache.get(key):
            response: HttpResponse = redirect(place)
        else:
            response = respond(request)
            if response.status_code >= 400 or response.has_header("Content-Disposition"):
                return response
            cache.set(key, response.get("Location") or request.path, REMEMBERED_SECONDS)
    response.set_cookie(COOKIE, sending, samesite="Strict", secure=request.is_secure())
    return response
