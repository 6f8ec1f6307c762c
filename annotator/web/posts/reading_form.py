"""How a file is read, as its preview shows it and lets it be changed."""

import codecs
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotator.formats.posts.columns import column_names
from annotator.models import Import, Split
from annotator.models.posts.imports import Findings, Options
from annotator.web.posts.conversations import speakers_field
from annotator.web.wording import WORDS

AUTOMATIC = ("", _("Automatic"))
UNUSED = "-"
ENCODINGS = {
    codecs.lookup(name).name: title
    for name, title in {
        "utf-8": "UTF-8",
        "gb18030": _("Simplified Chinese (GB18030)"),
        "cp950": _("Traditional Chinese (Big5)"),
        "cp1252": _("Western (Windows-1252)"),
        "mac-roman": _("Western (Mac)"),
        "utf-16": "UTF-16",
        "utf-16-le": "UTF-16 LE",
    }.items()
}
ALWAYS_SHOWN = ("role_text", "role_author", "role_date", "role_labels", "encoding")
# With any of these changed, the file may have other columns.
RESHAPING = ("encoding", "layout", "columns")


class ReadingForm(forms.Form):
    encoding = forms.ChoiceField(
        label=_("Encoding"), required=False, choices=[AUTOMATIC, *ENCODINGS.items()]
    )
    layout = forms.ChoiceField(
        label=_("Read as"),
        required=False,
        choices=[
            AUTOMATIC,
            ("table", _("A plain table")),
            ("lines", _("A post on each line")),
            ("transcript", _("A transcript")),
        ],
    )
    date_order = forms.ChoiceField(
        label=_("Date order"),
        required=False,
        choices=[AUTOMATIC, ("dmy", _("Day first")), ("mdy", _("Month first"))],
    )
    split = forms.ChoiceField(
        label=_("Put all posts in one split"), required=False, choices=[AUTOMATIC, *Split.choices]
    )
    columns = forms.CharField(
        label=_("Column names, if the file has no header"),
        required=False,
        help_text=_("With commas between them."),
    )

    def __init__(self, data: Any, batch: Import) -> None:
        self.saved, self.found = options, found = (
            Options(**batch.options),
            Findings(**batch.findings),
        )
        initial: dict[str, Any] = {
            "encoding": options.get("encoding") or found.get("encoding"),
            "columns": ", ".join(options.get("columns") or ()),
        }
        super().__init__(data, initial={**options, **initial})
        self.headings = dict(found.get("columns", ()))
        for role, title in WORDS["role"].items() if self.headings else ():
            self._add_role(role, title)
        if len(speakers := dict(found.get("speakers", ()))) > 1:
            self.fields["speakers"] = speakers_field(speakers, required=False)
            context = set(batch.study.context_speakers.values_list("speaker", flat=True))
            self.initial["speakers"] = options.get("speakers") or list(speakers.keys() - context)
        self.order_fields([name for name in self.fields if name.startswith("role_")])

    def _add_role(self, role: str, title: object) -> None:
        chosen = self.saved.get("roles", {}).get(role)
        columns = self.found.get("roles", {}).get(role) or column_names(chosen or "")
        choices = {UNUSED: _("None")} | self.headings
        for several in (columns, self.found.get("binary_columns", [])) if role == "labels" else ():
            if len(several) > 1:
                choices[",".join(several)] = ", ".join(
                    self.headings.get(one, one) for one in several
                )
        self.fields[f"role_{role}"] = forms.ChoiceField(
            label=str(title), choices=[AUTOMATIC, *choices.items()], required=False
        )
        self.initial[f"role_{role}"] = ",".join(columns) or UNUSED

    def is_prominent(self, name: str) -> bool:
        return name in ALWAYS_SHOWN or self.initial.get(name) not in (None, "", UNUSED, [])

    def prominent_fields(self) -> list[forms.BoundField]:
        return [one for one in self if self.is_prominent(one.name) and one.name != "speakers"]

    def other_fields(self) -> list[forms.BoundField]:
        return [one for one in self if not self.is_prominent(one.name) and one.name != "speakers"]

    def unused_headings(self) -> list[str]:
        used = {column for columns in self.found.get("roles", {}).values() for column in columns}
        return [heading for column, heading in self.headings.items() if column not in used]

    def changes(self) -> Options:
        """Only what was changed: the rest stays recognised, file by file."""
        changed: dict[str, Any] = {
            name: self.cleaned_data[name] for name in self.changed_data if name in self.data
        }
        roles = dict(self.saved.get("roles", {}))
        for name in [name for name in changed if name.startswith("role_")]:
            role, column = name.removeprefix("role_"), changed.pop(name)
            roles.pop(role, None)
            roles |= {role: "" if column == UNUSED else column} if column else {}
        if "columns" in changed:
            changed["columns"] = column_names(changed["columns"])
        if any(name in changed for name in RESHAPING):
            roles = {}
        if roles != self.saved.get("roles", {}):
            changed |= {"roles": roles, "speakers": changed.get("speakers", [])}
        return Options(**changed)  # type: ignore[typeddict-item]
