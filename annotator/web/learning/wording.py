from django.utils.translation import gettext_lazy as _

WORDS = {
    "stage": {
        "embedding": _("Reading the posts"),
        "reading": _("Loading the pretrained model"),
        "pretraining": _("Learning how these writers write"),
        "training": _("Learning the labels"),
        "stalled": _("No answer yet from the language model"),
        "finishing": _("Finishing"),
    },
    "verdict": {
        "better": _("Better, beyond chance."),
        "worse": _("Worse, beyond chance."),
        "unclear": _("The difference is within chance."),
    },
}
