from django.utils.translation import gettext_lazy as _

WORDS = {
    "failure": {
        "timeout": _("The language model took too long."),
        "unreachable": _("The language model could not be reached."),
        "rate_limited": _("The host is limiting calls."),
        "server_error": _("The host had an error."),
        "bad_key": _("The host did not accept the key."),
        "rejected": _("The host rejected the request."),
        "refused": _("The language model declined to answer."),
        "too_long": _("The post is too long for the language model."),
        "not_chat": _("The reply was not in the required form."),
        "cut_off": _("The reply was cut off."),
        "invalid_json": _("The reply was not in the required form."),
        "unknown_label": _("The reply used a label that does not exist."),
        "absent_sentence": _("The reply cited a sentence that does not exist."),
        "incomplete": _("The reply was incomplete."),
        "unreadable_language": _("The summary model cannot read this language."),
        "empty_reply": _("The reply was incomplete."),
    },
    "strategy": {
        "pathway": _("Structured pathway"),
        "basic": _("Zero-shot: basic"),
        "role": _("Zero-shot: role"),
        "scene": _("Zero-shot: scene"),
        "hybrid": _("Zero-shot: role and scene"),
        "knowledge": _("Few-shot: definitions"),
        "examples": _("Few-shot: training examples"),
        "knowledge_examples": _("Few-shot: definitions and examples"),
        "neighbours": _("Few-shot: nearest examples"),
        "summary": _("Summaries"),
    },
}
