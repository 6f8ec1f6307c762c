"""What people read for the codes that the lower layers use."""

from django.utils.translation import gettext_lazy as _

from annotator.web.event_wording import EVENTS

WORDS = {
    "reason": {
        "model": _("Model"),
        "plan": _("Plan"),
        "means": _("Means"),
        "time": _("Time named"),
        "alarm": _("First alarm"),
        "rater": _("Escalated by a rater"),
    },
    "reveal": {
        "danger": _("Someone may be in danger"),
        "mask": _("To check a mask"),
        "request": _("The author has made a request"),
        "law": _("A legal duty"),
    },
    "removed": {
        "posts": _("Posts"),
        "authors": _("Authors"),
        "annotations": _("Answers and their notes"),
        "summaries": _("Summaries"),
        "questions": _("Questions"),
        "flags": _("Flags"),
        "examples": _("Examples in the guide"),
        "embeddings": _("Embeddings"),
        "replies": _("Cached replies of the language model"),
        "uploads": _("Uploads that were not imported yet"),
        "datasets": _("Datasets that held it"),
        "exports": _("Exported files"),
        "models": _("Models that learnt from it"),
    },
    "topic": {
        "sign_ins": _("Sign-ins and credentials"),
        "views": _("Views of posts"),
        "reveals": _("Reveals and masks"),
        "exports": _("Export"),
        "roles": _("Team"),
        "settings": _("Settings"),
        "calls": _("Language model"),
        "models": _("Models"),
        "flags": _("Triage"),
        "erasure": _("Erasure"),
    },
    "queue": {
        "screening": _("Masking, risk and notices"),
        "default": _("Imports, exports and summaries"),
        "models": _("Suggesting labels"),
        "training": _("Training a model"),
        "scheduler": _("Deadlines and recovery"),
    },
    "failure": {
        "timeout": _("The language model took too long."),
        "unreachable": _("The language model could not be reached."),
        "rate_limited": _("The host is limiting calls."),
        "server_error": _("The host had an error."),
        "bad_key": _("The host did not accept the key."),
        "rejected": _("The host rejected the request."),
        "refused": _("The language model declined to answer."),
        "cut_off": _("The reply was cut off."),
        "invalid_json": _("The reply was not in the required form."),
        "unknown_label": _("The reply used a label that does not exist."),
        "absent_sentence": _("The reply cited a sentence that does not exist."),
        "incomplete": _("The reply was incomplete."),
        "unreadable_language": _("The summary model cannot read this language."),
        "empty_reply": _("The reply was incomplete."),
    },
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
    "flag": {
        "negation": _("A negation was added or lost."),
        "modality": _("A threat, wish or plan may have become a fact."),
        "number": _("A number or amount differs."),
        "person": _("It may be about a different person."),
        "cause": _("The post does not state this cause."),
        "unsupported": _("The sentences do not seem to say this."),
        "unchecked": _("This could only be checked in part. Compare it with the post yourself."),
    },
    "undefined": {
        "no_shared_items": _("Undefined: no shared items"),
        "no_variation": _("Undefined: every answer was the same"),
        "never_used": _("Undefined: nobody used it"),
        "no_answers": _("Undefined: no answers yet"),
        "no_wrong_suggestions": _("Undefined: no wrong suggestions yet"),
    },
    "scope": {"overall": _("Overall"), "parents": _("Main labels"), "children": _("Subtypes")},
    "split": {"train": _("Training"), "validation": _("Validation"), "test": _("Test")},
    "stage": {
        "embedding": _("Reading the posts"),
        "reading": _("Loading the pretrained model"),
        "pretraining": _("Learning how these writers write"),
        "training": _("Learning the labels"),
        "finishing": _("Finishing"),
    },
    "verdict": {
        "better": _("Better, beyond chance."),
        "worse": _("Worse, beyond chance."),
        "unclear": _("The difference is within chance."),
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
    "summariser": {
        "extractive": _("Key sentences, quoted word for word"),
        "local": _("The summary model in use"),
        "llm": _("The project’s language model"),
        "edited": _("Edited by a senior"),
    },
    "change": {
        "added": _("Added"),
        "edited": _("Edited"),
        "retired": _("Retired"),
        "split": _("Split into"),
        "merged": _("Merged into"),
    },
    "field": {
        "name": _("Name"),
        "definition": _("Definition"),
        "examples": _("Examples"),
        "not_to_confuse": _("Not to be confused with"),
        "shortcut": _("Shortcut"),
        "aliases": _("Other spellings in files"),
    },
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
    },
    "event": EVENTS,
}


def choices_for(topic: str, codes: object = None) -> list[tuple[str, object]]:
    return [(code, text) for code, text in WORDS[topic].items() if codes is None or code in codes]  # type: ignore[operator]
