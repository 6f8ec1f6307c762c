"""A form carries the saved values that it showed, so that a stale page overwrites nothing."""

import json
from contextlib import suppress
from typing import Any

from django import forms
from django.utils.translation import gettext as _

FIELD = "saw"
UNSHOWN = (forms.PasswordInput, forms.FileInput, forms.HiddenInput)


def saved_values(form: forms.BaseForm) -> dict[str, list[str]]:
    """What is stored now: the view gives it as `initial` or `instance`, also on a POST."""
    return {
        field.html_name: _as_texts(field.field.prepare_value(field.initial))
        for field in form
        if field.name in form.initial and not isinstance(field.field.widget, UNSHOWN)
    }


def reconcile(form: forms.BaseForm) -> None:
    """Keep what a colleague has saved in other fields. Where both changed one, show both."""
    seen, saved, clashes = _seen(form), saved_values(form), []
    for field in form:
        name = field.html_name
        if name not in seen.keys() & saved.keys() or seen[name] == saved[name]:
            continue
        if (sent := _as_texts(field.data)) == seen[name]:
            data: Any = form.data.copy()  # type: ignore[attr-defined]
            data.setlist(name, saved[name])
            form.data = data
        elif sent != saved[name]:
            clashes.append(field)
    for field in clashes:
        form.add_error(
            field.name,
            _("Not saved: meanwhile this was changed to “%(theirs)s”. Save again to replace that.")
            % {"theirs": _worded(field, saved[field.html_name])},
        )


def _seen(form: forms.BaseForm) -> dict[str, object]:
    with suppress(ValueError, RecursionError):
        if isinstance(seen := json.loads(form.data.get(FIELD, "")), dict):
            return seen
    return {}


def _as_texts(value: object) -> list[str]:
    """As a browser would send it."""
    if isinstance(value, list | tuple | set):
        return sorted(map(str, value))
    return ["" if value is None else str(value).replace("\r\n", "\n").strip()]


def _worded(field: forms.BoundField, texts: list[str]) -> str:
    names = {str(value): name for value, name in getattr(field.field, "choices", ())}
    return ", ".join(str(names.get(text, text)) for text in texts)
