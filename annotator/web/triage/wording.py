from django.utils.translation import gettext_lazy as _

WORDS = {
    "reason": {
        "model": _("Model"),
        "plan": _("Plan"),
        "means": _("Means"),
        "time": _("Time named"),
        "alarm": _("First alarm"),
        "rater": _("Escalated by a rater"),
    },
}
