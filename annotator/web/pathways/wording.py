from django.utils.translation import gettext_lazy as _

WORDS = {
    "absence": {
        "missing": _("Not in this chain."),
        "undisputed": _("The belief is not disputed."),
        "unsuggested": _("None suggested."),
    },
    "flag": {
        "negation": _("A negation was added or lost."),
        "modality": _("A threat, wish or plan may have become a fact."),
        "number": _("A number or amount differs."),
        "person": _("It may be about a different person."),
        "cause": _("The post does not state this cause."),
        "unsupported": _("The sentences do not seem to say this."),
        "unchecked": _("This could only be checked in part. Compare it with the post yourself."),
    },
    "summariser": {
        "extractive": _("Key sentences, quoted word for word"),
        "local": _("The summary model in use"),
        "llm": _("The project’s language model"),
        "edited": _("Edited by a senior"),
    },
}
