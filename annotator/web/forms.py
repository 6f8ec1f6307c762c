"""How forms look, and the fields that several of them share."""

import json
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.forms.renderers import TemplatesSetting
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from annotator.domain.studies.schemes import SchemeTree
from annotator.web.staleness import saved_values

ANY = ("", _("Any"))


class FormRenderer(TemplatesSetting):
    form_template_name = "parts/form.html"

    def render(self, template_name: str, context: dict[str, Any], request: Any = None) -> str:
        if template_name == self.form_template_name and (saved := saved_values(context["form"])):
            context = context | {"saved": json.dumps(saved)}
        return super().render(template_name, context, request)


class PercentField(forms.IntegerField):
    """People think in per cent; the database holds shares."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=100, **options)

    def prepare_value(self, value: Any) -> Any:
        return round(value * 100) if isinstance(value, float) else value

    def clean(self, value: Any) -> Any:
        return super().clean(value) / 100


def text_area(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "cols": None})


def label_choices(tree: SchemeTree) -> list[tuple[str, str]]:
    return [(key, "– " * key.count(".") + tree.name_of(key, get_language())) for key in tree.keys]


def offer(form: forms.BaseForm, name: str, options: Any) -> None:
    """Give a choice field the options that depend on the study: pairs, or a queryset."""
    setattr(form.fields[name], "queryset" if isinstance(options, QuerySet) else "choices", options)


class LiveField(forms.TypedChoiceField):
    def __init__(self, **options: Any) -> None:
        choices = [
            (False, _("Historical: collected some time ago")),
            (True, _("Live: people are writing now, so flags have deadlines")),
        ]
        super().__init__(
            label=_("The posts are"),
            choices=choices,
            coerce=lambda value: value == "True",
            widget=forms.RadioSelect,
            **options,
        )
