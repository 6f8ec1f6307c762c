"""What else waits for a senior: raters' questions, spot checks and doubtful labels."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions.labelling import reviewing
from annotator.actions.learning.registry import DOUBT, request_suspects
from annotator.models import Question, Study
from annotator.queries.labelling import reviews
from annotator.queries.operations.jobs import latest_job
from annotator.web.guards import Request, page_of, study_view
from annotator.web.middleware import back


@study_view(Right.REVIEW)
def spot_check(request: Request, study: Study) -> HttpResponse:
    if (
        item_id := reviews.agreed_items(request.user, study)
        .order_by("?")
        .values_list("pk", flat=True)
        .first()
    ):
        return redirect("review_item", study.pk, item_id)
    messages.info(request, _("No agreed post is left to check."))
    return redirect("review_queue", study.pk)


@study_view(Right.REVIEW)
def questions(request: Request, study: Study) -> HttpResponse:
    waiting = reviews.open_questions(study).select_related("item__post")
    return render(request, "labelling/review/questions.html", {"page": page_of(request, waiting)})


@study_view(Right.REVIEW, "POST")
def answer(request: Request, study: Study, question_id: int) -> HttpResponse:
    question = get_object_or_404(Question, pk=question_id, item__study=study)
    reviewing.answer_question(question, request.POST.get("answer", ""), actor=request.user)
    messages.success(request, _("Your answer has been sent."))
    return back(request)


@study_view(Right.REVIEW, "GET", "POST")
def suspects(request: Request, study: Study) -> HttpResponse:
    if request.method == "POST":
        request_suspects(study, actor=request.user)
        return redirect("suspects", study.pk)
    page = page_of(request, reviews.suspects(request.user, study))
    return render(
        request,
        "labelling/review/suspects.html",
        {"page": page, "job": latest_job(study, DOUBT.name, request.user)},
    )
