"""Masking a missed span by hand, lifting a wrong mask, and revealing an original."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

import pgtrigger
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.privacy.audit import record
from annotator.domain.errors import Refusal
from annotator.domain.posts.sentences import sentence_spans
from annotator.domain.privacy.masking import MASK, hidden
from annotator.models import (
    Annotation,
    Assignment,
    CachedReply,
    Embedding,
    Flag,
    Gold,
    Item,
    Post,
    Prediction,
    Project,
    Question,
    Quotation,
    Scheme,
    Summary,
    User,
)
from annotator.models.privacy.encryption import decrypt
from annotator.models.studies.studies import cached_tree
from annotator.queries.posts.timelines import items_showing
from inference.encoders.embeddings import text_digest

MOST_MASKED_LENGTH = 200
REASONS = ("danger", "mask", "request", "law")
# Where people, or a language model, may have repeated a post's words.
REPEATED_IN: dict[Any, tuple[str, ...]] = {
    Summary: ("text", "drafted", "statements"),
    Annotation: ("note",),
    Question: ("text", "answer"),
    Gold: ("explanation",),
    Assignment: ("draft", "shown"),
    Prediction: ("reasons",),
}
PROSE_KEYS = {"text", "note", "reasons"}


class Original(NamedTuple):
    text: str
    handle: str


@transaction.atomic
def mask_words(posts: QuerySet[Post], words: str, *, project_id: UUID, actor: User) -> None:
    """Hide the words wherever these posts, or anything written about them, have them."""
    require(actor, project_id, Right.LABEL)
    pieces = sorted({piece.strip() for piece in words.split(MASK)} - {""}, key=len, reverse=True)
    if not pieces or len(words) > MOST_MASKED_LENGTH:
        raise Refusal(gettext_noop("Select the words to mask: at most 200 characters."))

    def hide(text: str) -> str:
        return hidden(text, pieces)

    found = [
        post
        for post in posts.order_by("pk").select_for_update(no_key=True)
        if hide(post.text) != post.text
    ]
    if not found:
        raise Refusal(gettext_noop("The post does not have these words. Select them exactly."))
    items = items_showing(found)
    forget_derived(project_id, found, items)
    for post in found:
        Post.objects.filter(pk=post.pk).update(text=hide(post.text))
        record("post.masked", post, actor=actor, project_id=project_id)
    with pgtrigger.ignore("annotator.Annotation:never_edited"):
        for model, fields in REPEATED_IN.items():
            _rewrite(model.objects.filter(item__in=items), fields, hide)
    _rewrite(Flag.objects.filter(post__in=found), ["note"], hide)
    quotations = Quotation.objects.filter(post__in=found)
    rewrite_examples(project_id, {one.text: hide(one.text) for one in quotations})
    _rewrite(quotations, ["text"], hide)


def _rewrite(rows: QuerySet, fields: Sequence[str], hide: Callable[[str], str]) -> None:
    def rewritten(value: Any) -> Any:
        if isinstance(value, dict):
            return value | {key: rewritten(value[key]) for key in PROSE_KEYS & value.keys()}
        if isinstance(value, list):
            return list(map(rewritten, value))
        return hide(value) if isinstance(value, str) else value

    for row in rows.values("pk", *fields):
        if changes := {name: new for name in fields if (new := rewritten(row[name])) != row[name]}:
            rows.model.objects.filter(pk=row["pk"]).update(**changes)


def forget_derived(
    project_id: UUID, posts: Iterable[Post], items: QuerySet[Item]
) -> tuple[int, int]:
    """Drop embeddings and cached replies, and return how many. Frozen datasets fall due for reissue."""
    texts = {post.pk: post.text for post in posts}
    cuts = [
        *items.values_list("post", "spans"),
        *Annotation.objects.filter(item__in=items).values_list("item__post", "spans"),
        *((pk, [(0, len(text)), *sentence_spans(text)]) for pk, text in texts.items()),
    ]
    digests = {
        text_digest(texts.get(pk, "")[start:end]) for pk, spans in cuts for start, end in spans
    }
    vectors, _ = Embedding.objects.filter(project=project_id, digest__in=digests).delete()
    # A reply does not say which posts it was about, and may have had any as an example.
    replies, _ = CachedReply.objects.filter(project=project_id).delete()
    Project.objects.filter(pk=project_id).update(redactions=F("redactions") + 1)
    return vectors, replies


def rewrite_examples(project_id: UUID, changes: dict[str, str]) -> None:
    """The one change that a published guide allows. An empty text removes the example."""
    if not changes:
        return
    with pgtrigger.ignore("annotator.Scheme:published_never_changes"):
        for scheme in Scheme.objects.filter(project=project_id).select_for_update(no_key=True):
            for label in scheme.document["labels"]:
                for language, texts in label["examples"].items():
                    label["examples"][language] = [
                        new for text in texts if (new := changes.get(text, text))
                    ]
            scheme.save(update_fields=["document"])
    cached_tree.cache_clear()


@transaction.atomic
def reveal_post(post: Post, reason: str, *, actor: User) -> Original:
    """The reason is one of a list, since free text could carry the post into the audit trail."""
    require(actor, post.project_id, Right.REVEAL)
    if reason not in REASONS:
        raise Refusal(gettext_noop("Choose a reason."))
    record("post.revealed", post, actor=actor, project_id=post.project_id, reason=reason)
    return Original(decrypt(post.original), decrypt(post.author.handle) if post.author else "")


@transaction.atomic
def lift_mask(post: Post, start: int, *, actor: User) -> None:
    """Restore the run of masks that begins at `start`."""
    require(actor, post.project_id, Right.REVEAL)
    post = Post.objects.select_for_update(no_key=True).get(pk=post.pk)
    end = len(post.text) - len(post.text[start:].lstrip(MASK))
    if end > start:
        post.text = post.text[:start] + decrypt(post.original)[start:end] + post.text[end:]
        post.save(update_fields=["text"])
        record("mask.lifted", post, actor=actor, project_id=post.project_id, start=start, end=end)
