"""A rater's own work: what they submitted, where a senior decided otherwise, their questions."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from annotator.access import UNFINISHED, Right, access_assignment, member_with
from annotator.actions.labelling.answering import can_change, why_closed
from annotator.actions.triage.exposure import choose_exposure, flagged_today
from annotator.models import Annotation, Assignment, Study
from annotator.queries.labelling.comparing import side_by_side
from annotator.queries.labelling.reviews import overruled_seats
from annotator.web.guards import Request, page_of, study_view

Purpose = Assignment.Purpose


@study_view(Right.LABEL)
def my_work(request: Request, study: Study) -> HttpResponse:
    member = member_with(request.user, study.project_id, Right.LABEL)
    tab = request.GET.get("tab")
    if tab == "feed":
        page = page_of(request, overruled_seats(request.user, study))
    elif tab == "questions":
        questions = request.user.questions.filter(item__study=study)
        page = page_of(request, questions.select_related("item__post").order_by("-pk"))
    else:
        tab = "submitted"
        seats = study.assignments.filter(
            rater=request.user, status="submitted", purpose__in=[Purpose.WORK, Purpose.GOLD]
        )
        page = page_of(request, seats.select_related("item__post").order_by("-finished_at"))
        for seat in page:
            seat.can_change = can_change(seat, member)
    context = {"tab": tab, "page": page, "member": member, "flagged_today": flagged_today(member)}
    return render(request, "labelling/workbench/my_work.html", context)


@study_view(Right.LABEL, "POST")
def exposure(request: Request, study: Study) -> HttpResponse:
    choose_exposure(study, takes_flagged="takes_flagged" in request.POST, actor=request.user)
    messages.success(request, _("Saved."))
    return redirect("my_work", study.pk)


@study_view(Right.LABEL)
def feedback(request: Request, study: Study, seat_id: int) -> HttpResponse:
    """One's own answer beside the final labels. Items that examine raters keep their answers."""
    seat = access_assignment(request.user, study, seat_id)
    item, own = seat.item, seat.annotations.order_by("revision").last()
    is_pending = item.assignments.filter(rater=request.user, status__in=UNFINISHED).exists()
    final = (
        item.final
        if own and seat.purpose in (Purpose.WORK, Purpose.PRACTICE) and not is_pending
        else None
    )
    is_practice = seat.purpose == Purpose.PRACTICE
    gold = getattr(item, "gold", None) if is_practice else None
    reason = final.note if final and final.kind != Annotation.Kind.RATING else ""
    answers = [answer for answer in (own, final) if answer]
    context = {
        "seat": seat,
        "answers": answers,
        "rows": side_by_side(item, answers) if own else [],
        "final": final,
        "why_closed": _(why_closed(seat)),
        "onward": reverse("practising" if is_practice else "workbench", args=[study.pk]),
        "reason": gold.explanation if final and gold else reason,
    }
    return render(request, "labelling/workbench/feedback.html", context)
