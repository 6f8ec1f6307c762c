"""What waits for a senior: disputes, raters' questions, spot checks and doubtful labels."""

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions.labelling.questions import accept_breaks, answer_question
from annotator.actions.labelling.releasing import MOST_SENT_AT_ONCE, send_stranded_to_review
from annotator.actions.learning.registry import DOUBT, request_suspects
from annotator.models import Item, Mark, Question, Study
from annotator.queries.labelling import reviews
from annotator.queries.labelling.eligibility import stranded_items
from annotator.queries.operations.jobs import latest_job
from annotator.web.forms import ANY, label_choices, offer
from annotator.web.guards import Request, page_of, study_view
from annotator.web.middleware import back


class QueueFilter(forms.Form):
    dispute = forms.ChoiceField(
        label=_("Kind"), choices=[ANY, *Item.Dispute.choices], required=False
    )
    label = forms.ChoiceField(label=_("Label"), required=False)
    language = forms.ChoiceField(
        label=_("Language"),
        choices=[ANY, ("zh", "中文"), ("en", "English"), ("es", "Español")],
        required=False,
    )
    unsure = forms.BooleanField(label=_("A rater was unsure"), required=False)


def filtered_disputes(request: Request, study: Study) -> tuple[QueueFilter, QuerySet[Item]]:
    form = QueueFilter(request.GET)
    offer(form, "label", [ANY, *label_choices(study.tree)])
    wanted = form.cleaned_data if form.is_valid() else {}
    items = reviews.disputed_items(request.user, study)
    if wanted.get("dispute"):
        items = items.filter(dispute=wanted["dispute"])
    if wanted.get("language"):
        items = items.filter(post__language=wanted["language"])
    if key := wanted.get("label"):
        marks = Mark.under(key)
        items = items.filter(pk__in=marks.values("annotation__item"))
    if wanted.get("unsure"):
        items = items.filter(
            pk__in=study.items.filter(annotations__unsure__0__isnull=False).values("pk")
        )
    return form, items


@study_view(Right.REVIEW)
def review_queue(request: Request, study: Study) -> HttpResponse:
    form, items = filtered_disputes(request, study)
    context = {
        "form": form,
        "page": page_of(request, items.select_related("post")),
        "question_count": reviews.open_questions(study).count(),
        "stranded": len(stranded_items(study, most=MOST_SENT_AT_ONCE)),
    }
    return render(request, "labelling/review/queue.html", context)


@study_view(Right.REVIEW, "POST")
def stop_waiting(request: Request, study: Study) -> HttpResponse:
    send_stranded_to_review(study, actor=request.user)
    return redirect("review_queue", study.pk)


@study_view(Right.REVIEW)
def aside_list(request: Request, study: Study) -> HttpResponse:
    items = reviews.items_set_aside(request.user, study).select_related("post")
    return render(request, "labelling/review/set_aside.html", {"page": page_of(request, items)})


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
    if "accept" in request.POST:
        accept_breaks(question, actor=request.user)
        messages.success(request, _("The sentence breaks are changed."))
    else:
        answer_question(question, request.POST.get("answer", ""), actor=request.user)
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
