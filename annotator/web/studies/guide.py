"""Reading the guide, publishing its draft, and seeing what each version changed."""

from typing import NamedTuple

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, may, visible_items
from annotator.actions.studies import guide as actions
from annotator.domain.studies.scheme_changes import Change, Edit, word_difference
from annotator.domain.studies.schemes import SchemeTree
from annotator.models import Scheme, Study
from annotator.queries.studies.schemes import affected_items, changes_in, draft_of, versions
from annotator.web.forms import text_area
from annotator.web.guards import Request, attempt, page_of, posted, study_view


@study_view(Right.READ)
def guide(request: Request, study: Study) -> HttpResponse:
    published = versions(study).exclude(published_at=None).defer("document").reverse()
    return render(request, "studies/guide/guide.html", {"versions": published, "tree": study.tree})


class ShownChange(NamedTuple):
    change: Change
    tree: SchemeTree  # A version that has the label.
    edits: list[tuple[Edit, list[tuple[str, str]]]]
    affected: int | None


def _changes(study: Study, version: Scheme) -> list[ShownChange]:
    before = versions(study).filter(version__lt=version.version).last()
    return [
        ShownChange(
            change,
            version.tree if change.key in version.tree.by_key or not before else before.tree,
            [(edit, word_difference(edit.before, edit.after)) for edit in change.edits],
            None
            if change.affected_key is None or not may(study, Right.REVIEW)
            else affected_items(study, version, change.affected_key).count(),
        )
        for change in changes_in(study, version)
    ]


def _published(study: Study, number: int) -> Scheme:
    return get_object_or_404(versions(study).exclude(published_at=None), version=number)


@study_view(Right.READ)
def guide_version(request: Request, study: Study, number: int) -> HttpResponse:
    version = _published(study, number)
    return render(
        request,
        "studies/guide/version.html",
        {"version": version, "tree": version.tree, "changes": _changes(study, version)},
    )


@study_view(Right.REVIEW, "GET", "POST")
def affected(request: Request, study: Study, number: int, key: str) -> HttpResponse:
    version = _published(study, number)
    touched = {change.key: change.affected_key for change in changes_in(study, version)}.get(key)
    if touched is None:
        raise Http404
    if request.method == "POST":
        count = actions.queue_affected_again(study, version, touched, actor=request.user)
        messages.success(request, _("Posts moved in the queue: %(count)s.") % {"count": count})
        return redirect("guide_version", study.pk, number)
    items = affected_items(study, version, touched) & visible_items(request.user, study)
    return render(
        request,
        "studies/guide/affected.html",
        {
            "page": page_of(request, items.select_related("post").order_by("pk")),
            "gold": study.gold.filter(item__in=affected_items(study, version, touched)).count(),
        },
    )


class PublishForm(forms.Form):
    note = forms.CharField(
        label=_("What raters should know"), widget=text_area(3), required=False, max_length=2000
    )


@study_view(Right.REVIEW, "GET", "POST")
def guide_draft(request: Request, study: Study) -> HttpResponse:
    if posted(request, "discard"):
        actions.discard_draft(study, actor=request.user)
        return redirect("guide", study.pk)
    draft, form = draft_of(study), PublishForm(posted(request))
    context = {
        "form": form,
        "tree": draft.tree if draft else study.tree,
        "version": draft,
        "changes": draft and _changes(study, draft),
    }
    published = attempt(
        form,
        lambda note: redirect(
            "guide_version",
            study.pk,
            actions.publish_draft(
                study, note, seen=request.POST.get("version", ""), actor=request.user
            ).version,
        ),
    )
    return published or render(request, "studies/guide/draft.html", context)
