from django.utils.translation import gettext_lazy as _

WORDS = {
    "change": {
        "added": _("Added"),
        "edited": _("Edited"),
        "retired": _("Retired"),
        "split": _("Split into"),
        "merged": _("Merged into"),
    },
    "field": {
        "name": _("Name"),
        "definition": _("Definition"),
        "examples": _("Examples"),
        "not_to_confuse": _("Not to be confused with"),
        "shortcut": _("Shortcut"),
        "aliases": _("Other spellings in files"),
    },
}
