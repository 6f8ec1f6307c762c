"""What every view passes through: who is asking, about which study, and what they sent."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.http.response import HttpResponseBase
from django.utils.translation import gettext
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from annotator.access import Right, access_study
from annotator.actions.privacy.showing import showing_posts
from annotator.domain.errors import Refusal, worded
from annotator.models import Study, User
from annotator.web.staleness import reconcile

View = Callable[..., HttpResponseBase]
PAGE_SIZE = 50


class Request(HttpRequest):
    user: User
    study: Study
    htmx: HtmxDetails


def wants_json(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def signed_in(view: View) -> View:
    @wraps(view)
    def guarded(request: Request, **arguments: Any) -> HttpResponseBase:
        if request.user.is_authenticated:
            return view(request, **arguments)
        # A script must never be handed the sign-in page in place of what it asked for.
        if wants_json(request):
            return JsonResponse({"kind": "signed_out"}, status=401)
        return (
            HttpResponseClientRefresh()
            if request.htmx
            else redirect_to_login(request.get_full_path())
        )

    return guarded


def study_view(right: Right, *methods: str) -> Callable[[View], View]:
    """The view gets the study in place of its id. With no methods named, it takes GET only."""
    allowed = methods or ("GET",)

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, study_id: UUID, **arguments: Any) -> HttpResponseBase:
            request.study = access_study(request.user, study_id, right)
            if request.method not in allowed:
                return HttpResponseNotAllowed(allowed)
            with showing_posts(request.user, request.study, right):
                return view(request, request.study, **arguments)

        guarded.right = right  # type: ignore[attr-defined]
        return signed_in(guarded)

    return decorate


def public_link(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def said(refusal: Refusal) -> str:
    return worded(refusal.as_document(), gettext)


def posted(request: HttpRequest, name: str = "") -> Any:
    """A form's data, or None if it was not sent. `name` is its button's, where a page has several."""
    return request.POST if request.method == "POST" and (not name or name in request.POST) else None


def attempt(form: BaseForm, act: Callable[..., HttpResponse]) -> HttpResponse | None:
    """Act on a valid form. A refusal joins its errors, so that nothing typed is lost."""
    reconcile(form)
    if form.is_valid():
        try:
            return act(**form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, said(refusal))
    return None


def number_in(data: Any, name: str) -> int:
    text = str(data.get(name, ""))
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 18 else 0


def page_of(request: HttpRequest, entries: Any) -> Page:
    return Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
