from django.utils.translation import gettext_lazy as _

from annotator.pipelines.findings.wording import SCOPES

WORDS = {
    "undefined": {
        "no_shared_items": _("Undefined: no shared items"),
        "no_variation": _("Undefined: every answer was the same"),
        "never_used": _("Undefined: nobody used it"),
        "no_answers": _("Undefined: no answers yet"),
        "no_wrong_suggestions": _("Undefined: no wrong suggestions yet"),
    },
    "scope": SCOPES,
}
