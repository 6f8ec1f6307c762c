from django.utils.translation import gettext_lazy as _

WORDS = {
    "queue": {
        "screening": _("Masking, risk and notices"),
        "default": _("Imports, exports and summaries"),
        "models": _("Suggesting labels"),
        "llm": _("Language model"),
        "training": _("Training a model"),
        "scheduler": _("Deadlines and recovery"),
    },
}
