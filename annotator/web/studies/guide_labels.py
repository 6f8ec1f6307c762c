"""Adding, editing and retiring a label in the guide's draft."""

from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotator.access import Right
from annotator.actions.studies import guide as actions
from annotator.domain.studies.scheme_changes import TRANSLATED_FIELDS
from annotator.domain.studies.schemes import Label, SchemeTree
from annotator.models import Study
from annotator.queries.studies.schemes import draft_of
from annotator.web.forms import label_choices, offer, text_area
from annotator.web.guards import Request, attempt, posted, study_view
from annotator.web.wording import WORDS

LANGUAGES = {"en": "English", "zh": "中文", "es": "Español"}


def _saved(tree: SchemeTree, label: Label) -> dict[str, str]:
    return {
        f"{name}_{code}": text if isinstance(text, str) else "\n".join(text)
        for name in TRANSLATED_FIELDS
        for code, text in (dict.fromkeys(LANGUAGES, "") | getattr(label, name)).items()
    } | {"shortcut": tree.shortcuts.get(label.key, "")[-1:]}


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
        super().__init__(data, initial=_saved(tree, label) if label else {})
        offer(self, "parent", [("", _("None")), *label_choices(tree)])
        if label:
            del self.fields["parent"], self.fields["key"]
        for code, language in LANGUAGES.items():
            for name in TRANSLATED_FIELDS:
                self.fields[f"{name}_{code}"] = forms.CharField(
                    label=f"{WORDS['field'][name]} ({language})",
                    required=False,
                    widget=forms.TextInput if name == "name" else text_area(3),
                    help_text=_("One on each line.") if name == "examples" else "",
                )

    def label_fields(self) -> actions.Wording:
        def texts(name: str) -> dict[str, str]:
            return {
                code: text.replace("\r\n", "\n")
                for code in LANGUAGES
                if (text := self.cleaned_data[f"{name}_{code}"])
            }

        return actions.Wording(
            name=texts("name"),
            definition=texts("definition"),
            examples={
                code: list(filter(str.strip, text.split("\n")))
                for code, text in texts("examples").items()
            },
            not_to_confuse=texts("not_to_confuse"),
            shortcut=self.cleaned_data["shortcut"],
        )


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
        or render(request, "studies/guide/label.html", context)
    )
