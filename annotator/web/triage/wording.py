from django.utils.translation import gettext_lazy as _

WORDS = {
    "sign": {
        "wish": _("Wish to be dead"),
        "thought": _("Thought of suicide"),
        "plan": _("Plan"),
        "preparation": _("Preparation"),
        "attempt": _("Suicide attempt"),
        "self_harm": _("Self-harm"),
        "means": _("Means"),
        "time": _("Time named"),
        "model": _("Model"),
        "alarm": _("First alarm"),
        "rater": _("Escalated by a rater"),
        "sample": _("Found in a sample"),
    },
    "recency": {"now": _("Now or soon"), "past": _("In the past")},
    "screen_language": {"zh": _("Chinese"), "en": _("English"), "es": _("Spanish")},
    "undelivered": {
        "tls": _("The encrypted connection could not be made. Check the server’s certificate."),
        "sign_in": _("The mail server refused Pathways’ user name or password."),
        "address": _("The address was refused."),
        "refused": _("The server answered with an error."),
        "unreachable": _("The server could not be reached."),
    },
    "screen_fit": {
        "accepted": _("It passed the checks, and is in use."),
        "too_few": _("There are too few ratings so far. Nothing was changed."),
        "loses_recall": _("It missed statements that the shipped screen finds, so it is not used."),
        "erased": _("A post that it had learnt from was erased, so it is being learnt again."),
        "no_better": _("It did no better on your ratings, so it is not used."),
    },
}
