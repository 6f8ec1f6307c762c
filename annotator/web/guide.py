"""Reading the guide, editing its draft, and seeing what each version changed."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right, may, visible_items
from annotator.actions import guide as actions
from annotator.domain.scheme_changes import TRANSLATED_FIELDS, word_difference
from annotator.domain.schemes import Label, SchemeTree
from annotator.models import Scheme, Study
from annotator.queries.schemes import affected_items, changes_in, draft_of, versions
from annotator.web.forms import label_choices, offer, text_area
from annotator.web.guards import Request, attempt, page_of, posted, study_view
from annotator.web.wording import WORDS

LANGUAGES = {"en": "English", "zh": "中文", "es": "Español"}


@study_view(Right.READ)
def guide(request: Request, study: Study) -> HttpResponse:
    published = versions(study).exclude(published_at=None).defer("document").reverse()
    return render(request, "guide/guide.html", {"versions": published})


def _changes(study: Study, version: Scheme) -> list[dict[str, Any]]:
    before = versions(study).filter(version__lt=version.version).last()
    return [
        {
            "change": change,
            "tree": version.tree
            if change.key in version.tree.by_key or not before
            else before.tree,
            "edits": [(edit, word_difference(edit.before, edit.after)) for edit in change.edits],
            "affected": None
            if change.affected_key is None or not may(study, Right.REVIEW)
            else affected_items(study, version, change.affected_key).count(),
        }
        for change in changes_in(study, version)
    ]


def _published(study: Study, number: int) -> Scheme:
    return get_object_or_404(versions(study).exclude(published_at=None), version=number)


@study_view(Right.READ)
def guide_version(request: Request, study: Study, number: int) -> HttpResponse:
    version = _published(study, number)
    return render(
        request, "guide/version.html", {"version": version, "changes": _changes(study, version)}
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
        "guide/affected.html",
        {"page": page_of(request, items.select_related("post").order_by("pk"))},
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
            actions.publish_draft(study, note, actor=request.user).version,
        ),
    )
    return published or render(request, "guide/draft.html", context)


class LabelForm(forms.Form):
    parent = forms.ChoiceField(label=_("Subtype of"), required=False)
    key = forms.SlugField(
        label=_("Key"),
        max_length=60,
        allow_unicode=True,
        help_text=_("A short name for files and code, like “loneliness”. It never changes."),
    )
    shortcut = forms.CharField(
        label=_("Shortcut"),
        max_length=1,
        required=False,
        help_text=_("One digit or letter. Chosen for you if empty."),
    )

    def __init__(self, data: Any, tree: SchemeTree, label: Label | None) -> None:
        super().__init__(
            data, initial={"shortcut": tree.shortcuts.get(label.key, "")[-1:]} if label else {}
        )
        offer(self, "parent", [("", _("None")), *label_choices(tree)])
        if label:
            del self.fields["parent"], self.fields["key"]
        for code, language in LANGUAGES.items():
            for name in TRANSLATED_FIELDS:
                value = getattr(label, name).get(code, "") if label else ""
                self.fields[f"{name}_{code}"] = forms.CharField(
                    label=f"{WORDS['field'][name]} ({language})",
                    required=False,
                    initial=value if isinstance(value, str) else "\n".join(value),
                    widget=forms.TextInput if name == "name" else text_area(3),
                    help_text=_("One on each line.") if name == "examples" else "",
                )

    def label_fields(self) -> dict[str, Any]:
        data = self.cleaned_data
        fields: dict[str, Any] = {
            name: {
                code: text.replace("\r\n", "\n")
                for code in LANGUAGES
                if (text := data[f"{name}_{code}"])
            }
            for name in TRANSLATED_FIELDS
        }
        fields["examples"] = {
            code: list(filter(str.strip, text.split("\n")))
            for code, text in fields["examples"].items()
        }
        return fields | {"shortcut": data["shortcut"]}


class RetireForm(forms.Form):
    successors = forms.MultipleChoiceField(
        label=_("Labels that take over"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Tick one to merge this label into it, or several to split it."),
    )


@study_view(Right.REVIEW, "GET", "POST")
def guide_label(request: Request, study: Study, key: str = "") -> HttpResponse:
    """Edit or retire a label of the draft; with no key, add one."""
    draft, actor, done = draft_of(study), request.user, redirect("guide_draft", study.pk)
    tree = draft.tree if draft else study.tree
    if key and key not in tree.by_key:
        raise Http404
    form, retire = (
        LabelForm(posted(request, "save"), tree, tree.by_key.get(key)),
        RetireForm(posted(request, "retire")),
    )
    offer(retire, "successors", [choice for choice in label_choices(tree) if choice[0] != key])

    def save(**data: Any) -> HttpResponse:
        if key:
            actions.edit_label(study, key, form.label_fields(), actor=actor)
        else:
            actions.add_label(
                study,
                f"{data['parent']}.{data['key']}".lstrip("."),
                form.label_fields(),
                actor=actor,
            )
        return done

    def retire_label(successors: list[str]) -> HttpResponse:
        actions.retire_label(study, key, successors, actor=actor)
        return done

    context = {"form": form, "retire": retire, "key": key, "tree": tree}
    return (
        attempt(form, save)
        or attempt(retire, retire_label)
        or render(request, "guide/label.html", context)
    )
