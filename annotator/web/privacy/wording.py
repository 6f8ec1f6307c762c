from django.utils.translation import gettext_lazy as _

from annotator.formats.datasets.writing import FORMATS
from annotator.web.privacy.event_wording import EVENTS

WORDS = {
    "reveal": {
        "danger": _("Someone may be in danger"),
        "mask": _("To check a mask"),
        "request": _("The author has made a request"),
        "law": _("A legal duty"),
    },
    "mask": {
        "name": _("name"),
        "handle": _("account"),
        "email": _("e-mail"),
        "link": _("link"),
        "phone": _("phone"),
        "address": _("address"),
        "number": _("ID number"),
        "other": _("masked by hand"),
    },
    "removed": {
        "posts": _("Posts"),
        "authors": _("Authors"),
        "annotations": _("Answers and their notes"),
        "summaries": _("Summaries"),
        "questions": _("Questions"),
        "flags": _("Flags"),
        "examples": _("Examples in the guide"),
        "embeddings": _("Embeddings"),
        "replies": _("Cached replies of the language model"),
        "uploads": _("Uploads that were not imported yet"),
        "datasets": _("Datasets that held it"),
        "exports": _("Exported files"),
        "models": _("Models that learnt from it"),
    },
    "topic": {
        "sign_ins": _("Sign-ins and credentials"),
        "views": _("Views of posts"),
        "reveals": _("Reveals and masks"),
        "exports": _("Export"),
        "roles": _("Team"),
        "settings": _("Settings"),
        "calls": _("Language model"),
        "models": _("Models"),
        "flags": _("Triage"),
        "erasure": _("Erasure"),
    },
    "export_format": {name: one.title for name, one in FORMATS.items()},
    "event": EVENTS,
}
