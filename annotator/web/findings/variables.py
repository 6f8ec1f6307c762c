from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions.findings.variables import choose_variables
from annotator.models import Study
from annotator.queries.findings.variables import imported_columns, variable_names
from annotator.web.forms import offer
from annotator.web.guards import Request, attempt, posted, study_view


class VariablesForm(forms.Form):
    columns = forms.MultipleChoiceField(
        label=_("Columns to compare by"), required=False, widget=forms.CheckboxSelectMultiple
    )


@study_view(Right.MANAGE, "GET", "POST")
def variables(request: Request, study: Study) -> HttpResponse:
    released = variable_names(study.project)
    form = VariablesForm(posted(request), initial={"columns": released})
    offered = {name: name for name in released} | {
        one.name: _("%(name)s (different values: %(values)s)") % one._asdict()
        for one in imported_columns(study.project)
    }
    offer(form, "columns", list(offered.items()))

    def save(columns: list[str]) -> HttpResponse:
        choose_variables(study.project, columns, actor=request.user)
        messages.success(request, _("Saved."))
        return (
            redirect("findings_tab", study.pk, "groups")
            if columns
            else redirect("variables", study.pk)
        )

    context = {"form": form, "has_columns": bool(offered)}
    return attempt(form, save) or render(request, "findings/variables.html", context)
