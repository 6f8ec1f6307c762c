"""Masking a missed span by hand, lifting a wrong mask, and revealing an original."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_noop

from annotator.access import Right, require
from annotator.actions.privacy.audit import record
from annotator.actions.privacy.following import change_masks, mask_everywhere
from annotator.domain.errors import Refusal
from annotator.domain.privacy.masking import MASK, hidden, mask_runs, pieces_of
from annotator.models import Post, User
from annotator.models.privacy.encryption import decrypt, encrypt
from annotator.models.privacy.freshness import lock_for_redaction
from annotator.models.privacy.masks import MOST_MASKED_LENGTH, EarlierMasks, HandMask
from annotator.queries.privacy.masks import hand_masked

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
    pieces = pieces_of(words)
    if not pieces or len(words) > MOST_MASKED_LENGTH:
        raise Refusal(gettext_noop("Select the words to mask: at most 200 characters."))
    hide = partial(hidden, phrases=pieces)
    lock_for_redaction(project_id)
    found = [post for post in posts.defer("original") if hide(post.text) != post.text]
    if not found:
        raise Refusal(gettext_noop("The post does not have these words. Select them exactly."))
    reached = _same_people(found)
    owners = {
        (author, None if author else pk) for author, pk in reached.values_list("author", "pk")
    }
    HandMask.objects.bulk_create(
        HandMask(project_id=project_id, words=encrypt(piece), author_id=author, post_id=post)
        for piece in pieces
        for author, post in owners
    )
    for post in reached.only("text"):
        if hide(post.text) != post.text:
            EarlierMasks.objects.create(post=post, spans=mask_runs(post.text))
            record("post.masked", post, actor=actor, project_id=project_id)
    mask_everywhere(project_id, reached, hide)


def _same_people(posts: Sequence[Post]) -> QuerySet[Post]:
    """The posts, their copies and their conversations, and all else by any author of those."""
    related = Post.objects.filter(
        Q(text_digest__in={post.text_digest for post in posts})
        | Q(conversation__in={post.conversation for post in posts} - {None}),
        project=posts[0].project_id,
    )
    author_of = dict(related.values_list("pk", "author"))
    return Post.objects.filter(Q(pk__in=author_of) | Q(author__in=set(author_of.values()) - {None}))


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
    """Restore the run of masks that begins at `start`. One made by hand goes wherever it reached."""
    require(actor, post.project_id, Right.REVEAL)
    lock_for_redaction(post.project_id)
    post.refresh_from_db()
    if not (end := dict(mask_runs(post.text)).get(start)):
        return
    original = decrypt(post.original)
    wrong = {
        words for words in hand_masked([post])[0] if MASK in hidden(original, [words])[start:end]
    }
    if wrong:
        _undo_hand_masks(_same_people([post]), wrong, post.project_id)
        post.refresh_from_db()
    change_masks(
        post.project_id, {post.pk: post.text[:start] + original[start:end] + post.text[end:]}
    )
    record("mask.lifted", post, actor=actor, project_id=post.project_id, start=start, end=end)


def _undo_hand_masks(posts: QuerySet[Post], wrong: set[str], project_id: UUID) -> None:
    for mask in HandMask.objects.filter(Q(post__in=posts) | Q(author__in=posts.values("author"))):
        if decrypt(mask.words) in wrong:
            mask.delete()
    texts = {}
    for post in posts.filter(text__contains=MASK):
        original, letters = decrypt(post.original), list(post.text)
        # Only a run that is nothing but these words: "Hope" in "Hope Okafor" stays masked.
        for start, end in set(mask_runs(post.text)) & set(mask_runs(hidden(original, wrong))):
            letters[start:end] = original[start:end]
        texts[post.pk] = "".join(letters)
    change_masks(project_id, texts)
