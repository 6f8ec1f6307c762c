from django.utils.translation import gettext_lazy as _

WORDS = {
    "split": {"train": _("Training"), "validation": _("Validation"), "test": _("Test")},
}
