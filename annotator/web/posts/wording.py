from django.utils.translation import gettext_lazy as _

WORDS = {
    "role": {
        "text": _("Text of the post"),
        "id": _("Id"),
        "author": _("Author"),
        "date": _("Date"),
        "labels": _("Labels"),
        "annotator": _("Rater"),
        "split": _("Split"),
        "language": _("Language"),
        "summary": _("Summary"),
        "speaker": _("Speaker"),
        "conversation": _("Conversation"),
        "turn": _("Number of the turn"),
        "reply_to": _("Id of the post replied to"),
    },
}
