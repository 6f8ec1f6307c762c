"""The JSON that the workbench and the review desk send."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import orjson
from django.core.signing import BadSignature, Signer
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_noop

from annotator.access import access_assignment
from annotator.domain.errors import Refusal
from annotator.models import Assignment, Item, Study
from annotator.queries.labelling.seats import SeatDocument, seat_document
from annotator.web.guards import Request


@dataclass(frozen=True)
class Maybe:
    shape: Any


class SeatOnPage(SeatDocument):
    ticket: str


NUMBER = (int, float)
OPTIONAL_ID, OPTIONAL_TEXT = Maybe(int), Maybe(str)


def body_of(request: HttpRequest, **shape: Any) -> dict[str, Any]:
    """Return the named fields. A shape is a type, several types, a `Maybe`, or [shape] for a list."""
    try:
        body = orjson.loads(request.body)
        if all(_fits(body.get(name), wanted) for name, wanted in shape.items()):
            return {name: body.get(name) for name in shape}
    except ValueError, AttributeError, TypeError:
        pass
    raise Refusal(gettext_noop("This page sent something unexpected. Reload it and try again."))


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, Maybe):
        return value is None or _fits(value, shape.shape)
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(entry, shape[0]) for entry in value)
    if isinstance(value, int) and abs(value) > 2**62:
        return False
    if isinstance(value, str) and "\0" in value:
        return False
    return isinstance(value, shape) and (not isinstance(value, float) or math.isfinite(value))


def as_json(document: Mapping[str, object], *, status: int = 200) -> HttpResponse:
    return HttpResponse(orjson.dumps(document), content_type="application/json", status=status)


def _tickets(rater_id: int | None) -> Signer:
    return Signer(salt=f"served to {rater_id}")


def seat_for_page(seat: Assignment) -> SeatOnPage:
    return {**seat_document(seat), "ticket": _tickets(seat.rater_id).sign(str(seat.item_id))}


def item_once_served(request: Request, study: Study, seat_id: int) -> Item:
    """A page's ticket outlives its seat, since an escalation must arrive however late it is."""
    if not (ticket := body_of(request, ticket=OPTIONAL_TEXT)["ticket"]):
        return access_assignment(request.user, study, seat_id).item
    try:
        return get_object_or_404(study.items, pk=_tickets(request.user.pk).unsign(ticket))
    except BadSignature:
        raise Http404 from None
