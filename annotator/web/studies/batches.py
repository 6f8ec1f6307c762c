"""Running the team: batches, workload, and the languages that raters read."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, members_with
from annotator.actions.studies import batches as actions
from annotator.models import Role, Study
from annotator.models.studies.batches import Batch, UnreadLanguage
from annotator.queries.findings.variables import variable_names
from annotator.queries.posts.search import matching_items
from annotator.queries.studies.batches import batch_progress
from annotator.queries.studies.workload import workloads
from annotator.web.forms import PercentField, offer
from annotator.web.guards import Request, attempt, number_in, posted, study_view

Method, Language = Batch.Method, UnreadLanguage.Language


class BatchForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    method = forms.ChoiceField(
        label=_("Draw the posts"),
        initial=Method.RANDOM,
        widget=forms.RadioSelect,
        help_text=_("Only a random draw supports a claim about the whole corpus."),
    )
    stratum = forms.ChoiceField(label=_("The groups are the values of"), required=False)
    text = forms.CharField(
        label=_("Words in the post"),
        max_length=200,
        required=False,
        widget=forms.TextInput({"data-unkept": ""}),
    )
    size = forms.IntegerField(
        label=_("Number of posts"), initial=300, min_value=1, max_value=actions.MOST_IN_BATCH
    )
    raters = forms.TypedMultipleChoiceField(
        label=_("Raters"), coerce=int, widget=forms.CheckboxSelectMultiple
    )
    double_share = PercentField(
        label=_("Per cent to be rated twice"),
        help_text=_("These measure agreement. Each of the others is final on one rater’s answer."),
    )
    due_on = forms.DateField(
        label=_("Due"), required=False, widget=forms.DateInput({"type": "date"})
    )

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        variables = variable_names(study.project)
        methods = [Method.RANDOM, *[Method.STRATIFIED] * bool(variables), Method.SEARCH]
        team = list(
            members_with(study.project_id, Right.LABEL)
            .select_related("user")
            .order_by("user__name")
        )
        offer(self, "method", [(method.value, method.label) for method in methods])
        offer(self, "stratum", [(name, name) for name in variables])
        offer(self, "raters", [(member.user_id, member.user.name) for member in team])
        raters = [member for member in team if member.role == Role.JUNIOR] or team
        self.fields["raters"].initial = [member.user_id for member in raters]
        self.fields["double_share"].initial = 100 * (len(raters) > 1 and study.raters_per_item > 1)
        self.fields["name"].initial = _("Batch %(number)s") % {"number": study.batches.count() + 1}

    def clean(self) -> None:
        needed = {Method.SEARCH: "text", Method.STRATIFIED: "stratum"}.get(
            self.cleaned_data.get("method", "")
        )
        if needed and not self.cleaned_data.get(needed):
            self.add_error(needed, self.fields[needed].error_messages["required"])


@study_view(Right.REVIEW, "GET", "POST")
def batches(request: Request, study: Study) -> HttpResponse:
    if posted(request, "dissolve"):
        for batch in study.batches.filter(pk=number_in(request.POST, "dissolve")):
            actions.dissolve_batch(batch, actor=request.user)
        return redirect("batches", study.pk)

    def draw(method: str, stratum: str, text: str, **fields: Any) -> HttpResponse:
        plan = actions.Plan(
            stratum=stratum if method == Method.STRATIFIED else "",
            found=matching_items(request.user, study, {"text": text})
            if method == Method.SEARCH
            else None,
            **fields,
        )
        drawn = actions.draw_batch(study, plan, actor=request.user).items.count()
        messages.success(
            request,
            _("Posts drawn: %(count)s. Raters get them before any others.") % {"count": drawn},
        )
        return redirect("batches", study.pk)

    form = BatchForm(posted(request), study)
    return attempt(form, draw) or render(
        request, "studies/batches.html", {"form": form, "batches": batch_progress(study)}
    )


@study_view(Right.REVIEW, "GET", "POST")
def workload(request: Request, study: Study) -> HttpResponse:
    rows = {f"reads_{row.member.pk}": row for row in workloads(study)}
    read = {
        name: sorted(
            set(Language.values) - {one.language for one in row.member.unread_languages.all()}
        )
        for name, row in rows.items()
    }
    form = forms.Form(posted(request), initial=read)
    for name, row in rows.items():
        form.fields[name] = forms.MultipleChoiceField(
            label=row.member.user.name,
            choices=Language.choices,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )

    @transaction.atomic
    def save(**languages: list[str]) -> HttpResponse:
        for name, wanted in languages.items():
            if sorted(wanted) != read[name]:
                actions.set_languages(rows[name].member, wanted, actor=request.user)
        messages.success(request, _("Saved."))
        return redirect("workload", study.pk)

    return attempt(form, save) or render(
        request, "studies/workload.html", {"form": form, "rows": rows.values()}
    )
