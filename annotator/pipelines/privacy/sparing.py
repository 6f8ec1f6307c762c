"""Bringing a project's posts into line with its never-mask list."""

from collections.abc import Sequence
from functools import partial
from itertools import batched

from annotator.actions.privacy.following import change_masks
from annotator.domain.privacy.masking import MASK, phrase_pattern
from annotator.models import Post
from annotator.models.privacy.encryption import decrypt
from annotator.models.privacy.freshness import afresh, lock_for_redaction, require_fresh
from annotator.models.privacy.masks import NeverMasked
from annotator.pipelines.operations.running import Run
from annotator.pipelines.privacy.masking import masked_posts

BATCH = 200


def follow_never_masked(run: Run) -> dict[str, int]:
    project_id, changed = run.study.project_id, 0
    entries = NeverMasked.objects.filter(project=project_id)
    while entry := entries.filter(is_applied=False).first():
        pattern = phrase_pattern(entry.words)
        posts = Post.objects.filter(project=project_id)
        posts = posts.filter(text__icontains=MASK if entry.is_wanted else entry.words.split()[0])
        originals = posts.values_list("pk", "original").iterator()
        ids = [pk for pk, original in originals if pattern.search(decrypt(original))]
        for number, batch in enumerate(batched(ids, BATCH)):
            run.progress(number * BATCH, len(ids))
            changed += afresh(project_id, partial(_mask_again, run, batch, entry.words))
        same = entries.filter(pk=entry.pk, is_wanted=entry.is_wanted)
        if entry.is_wanted:
            same.update(is_applied=True)
        else:
            same.delete()
    return {"changed": changed}


def _mask_again(run: Run, ids: Sequence[int], words: str) -> int:
    """Only where these words stand, so that what seniors decided about other masks is kept."""
    project_id = run.study.project_id
    posts = list(Post.objects.filter(pk__in=ids))
    originals = [decrypt(post.original) for post in posts]
    texts = masked_posts(project_id, posts, originals, [post.language for post in posts])
    with run.writing(from_posts=False):
        lock_for_redaction(project_id)
        require_fresh()
        present = dict(Post.objects.filter(pk__in=ids).values_list("pk", "text"))
        changes = {}
        for post, original, text in zip(posts, originals, texts, strict=True):
            letters = list(present[post.pk])
            for match in phrase_pattern(words).finditer(original):
                letters[match.start() : match.end()] = text[match.start() : match.end()]
            changes[post.pk] = "".join(letters)
        return change_masks(project_id, changes)
