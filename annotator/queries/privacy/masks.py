"""What a project's masks hide, and what people have said must or must not be masked."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q

from annotator.domain.privacy.masking import MASK, Identifier, find_identifiers, hidden, mask_runs
from annotator.models import Post
from annotator.models.privacy.encryption import decrypt
from annotator.models.privacy.masks import HandMask, NeverMasked


def never_masked(project_id: UUID) -> list[str]:
    entries = NeverMasked.objects.filter(project=project_id, is_wanted=True).order_by("words")
    return list(entries.values_list("words", flat=True))


def hand_masked(posts: Sequence[Post]) -> list[set[str]]:
    """For each post, the phrases that were masked by hand in it or elsewhere in its author's."""
    authors = {post.author_id for post in posts} - {None}
    alone = [post.pk for post in posts if not post.author_id]
    phrases = defaultdict(set)
    for mask in HandMask.objects.filter(Q(author__in=authors) | Q(post__in=alone)):
        phrases[mask.author_id, mask.post_id].add(decrypt(mask.words))
    return [phrases[post.author_id, None if post.author_id else post.pk] for post in posts]


def hand_masked_anywhere(project_id: UUID) -> set[str]:
    return {decrypt(mask.words) for mask in HandMask.objects.filter(project=project_id)}


def with_hand_masks(post: Post, note: str) -> str:
    """For a note about the post: its page may have been open since before a word was masked."""
    return note and hidden(note, hand_masked([post])[0])


def mask_kinds(post: Post) -> list[Identifier]:
    """Each run of masks with the kind of thing that it hides; "" if the file came with it."""
    if MASK not in post.text:
        return []
    original = decrypt(post.original)
    patterned, by_hand = find_identifiers(original), with_hand_masks(post, original)

    def kind_of(start: int, end: int) -> str:
        kinds = (one.kind for one in patterned if one.start < end and start < one.end)
        if not original[start:end].strip(MASK):
            return ""
        return next(kinds, "other" if MASK in by_hand[start:end] else "name")

    return [Identifier(*run, kind_of(*run)) for run in mask_runs(post.text)]
