from django.utils.translation import gettext_lazy as _

from annotator.models import Item

WORDS = {
    "dispute": dict(Item.Dispute.choices),
    "no_suggestions": {
        "training": _("No suggestions in practice: this shows what you see on your own."),
        "off": _("This study is labelled without suggestions."),
        "test": _(
            "No suggestions here: this post will be used to test the model, so the model must not lead you."
        ),
        "held_back": _(
            "No suggestions here: some posts go without, to measure how far the model leads raters."
        ),
        "unanswered": _("No suggestions: the language model gave no usable answer for this post."),
        "no_encoder": _(
            "No suggestions: the model could not be downloaded. Labelling works as usual. An admin can retry under Jobs once there is internet."
        ),
        "no_model": _(
            "No suggestions yet: this scheme has no starter model. They appear once an admin has trained one."
        ),
        "failed": _(
            "No suggestions: the model ran into a problem. An admin can see why under Jobs."
        ),
        "pending": _(
            "The model has not reached this post yet. You can label it without suggestions."
        ),
    },
    "no_seat": {
        "screening": _("Posts are being prepared. This page checks again by itself."),
        "held": _(
            "The remaining posts are held by others. They come back to the queue if they are left unfinished."
        ),
        "flagged": _(
            "The remaining posts are flagged or not scored yet, and you have reached today’s limit or opted out of them. You can see both under My work."
        ),
        "done": _("All done: no post is waiting for you. Thank you."),
        "empty": _("There are no posts yet. An admin can import some."),
        "unqualified": _(
            "This study asks you to pass a qualifying round first. Start under Practice."
        ),
    },
}
