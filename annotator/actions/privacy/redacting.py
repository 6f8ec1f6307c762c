"""Masking a missed span by hand, lifting a wrong mask, and revealing an original."""

from functools import partial
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.privacy.audit import record
from annotator.actions.privacy.following import mask_everywhere
from annotator.domain.errors import Refusal
from annotator.domain.privacy.masking import MASK, hidden, mask_runs
from annotator.models import Post, User
from annotator.models.privacy.encryption import decrypt, encrypt
from annotator.models.privacy.freshness import lock_for_redaction
from annotator.models.privacy.masks import EarlierMasks, HandMask

MOST_MASKED_LENGTH = 200
REASONS = ("danger", "mask", "request", "law")


class Original(NamedTuple):
    text: str
    handle: str


@transaction.atomic
def mask_words(posts: QuerySet[Post], words: str, *, project_id: UUID, actor: User) -> None:
    """Hide the words in these posts and their conversations, in all else by the same authors,
    and in what is written about any of them.
    """
    require(actor, project_id, Right.LABEL)
    pieces = {piece.strip() for piece in words.split(MASK)} - {""}
    if not pieces or len(words) > MOST_MASKED_LENGTH:
        raise Refusal(gettext_noop("Select the words to mask: at most 200 characters."))
    hide = partial(hidden, phrases=pieces)
    lock_for_redaction(project_id)
    given = list(posts.only("text", "author", "text_digest", "conversation"))
    found = [post for post in given if hide(post.text) != post.text]
    if not found:
        raise Refusal(gettext_noop("The post does not have these words. Select them exactly."))
    related = Post.objects.filter(
        Q(text_digest__in={post.text_digest for post in found})
        | Q(conversation__in={post.conversation for post in found} - {None}),
        project=project_id,
    )
    given += related.only("author")
    authors = {post.author_id for post in given if post.author_id}
    alone = {post.pk for post in given if not post.author_id}
    owners = [*({"author_id": pk} for pk in authors), *({"post_id": pk} for pk in alone)]
    HandMask.objects.bulk_create(
        HandMask(project_id=project_id, words=encrypt(piece), **owner)
        for piece in pieces
        for owner in owners
    )
    reached = Post.objects.filter(Q(author__in=authors) | Q(pk__in=alone))
    for post in reached.only("text"):
        if hide(post.text) != post.text:
            EarlierMasks.objects.create(post=post, spans=mask_runs(post.text))
            record("post.masked", post, actor=actor, project_id=project_id)
    mask_everywhere(project_id, reached, hide)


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
