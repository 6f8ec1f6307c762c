"""Following a mask or an erasure into everything that is declared to derive from the posts."""

from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any
from uuid import UUID

import pgtrigger
from django.db.models import CASCADE, Model, QuerySet

from annotator.domain.privacy.masking import hidden, mask_runs, overlaid, pieces_of
from annotator.models import Author, Item, Post
from annotator.models.privacy.derived import Redaction, declarations
from annotator.models.privacy.freshness import count_redaction
from annotator.models.privacy.masks import EarlierMasks

Hide = Callable[[str], str]


def begin_redaction(
    project_id: UUID, posts: QuerySet[Post], hide: Hide | None = None, *, is_erasure: bool = False
) -> tuple[Redaction, Counter[str]]:
    """Let each model look after its own copies, and count them. Call under `lock_for_redaction`."""
    timelines = Item.objects.filter(
        study__is_timeline=True, post__author__in=posts.values("author")
    )
    ids = Item.objects.filter(post__in=posts).values("pk").union(timelines.values("pk"))
    redaction = Redaction(project_id, posts, Item.objects.filter(pk__in=ids), hide, is_erasure)
    removed: Counter[str] = Counter()
    for model, declared in declarations().items():
        if redact := getattr(model, "redact", None):
            removed[declared.counted_as] += redact(redaction)
    count_redaction(project_id)
    return redaction, removed


def mask_everywhere(project_id: UUID, posts: QuerySet[Post], hide: Hide) -> None:
    redaction, _ = begin_redaction(project_id, posts, hide)
    # Whoever is saving a note on one of these finishes first, or else finds the mask.
    for rows in (posts, redaction.items):
        list(rows.order_by("pk").select_for_update(no_key=True).values_list("pk"))
    sources = {Post: posts, Item: redaction.items, Author: posts.values("author")}
    for model, declared in declarations().items():
        if declared.prose:
            source, lookup = nearest_source(model, list(sources)) or (Post, "")
            rows = model._base_manager.filter(**{f"{lookup}__in": sources[source]})
            _rewrite(rows, [path.split(".") for path in declared.prose.split()], hide)


def change_masks(project_id: UUID, texts: Mapping[int, str]) -> int:
    """Give posts, by id, new masks, and return how many changed. Call under `lock_for_redaction`."""
    posts = [
        post
        for post in Post.objects.filter(pk__in=texts).only("text")
        if post.text != texts[post.pk]
    ]
    covering = [post.pk for post in posts if overlaid(post.text, texts[post.pk]) != post.text]
    covered = {
        piece
        for post in posts
        for start, end in mask_runs(texts[post.pk])
        for piece in pieces_of(post.text[start:end])
    }
    EarlierMasks.objects.bulk_create(
        EarlierMasks(post=post, spans=mask_runs(post.text)) for post in posts
    )
    if covering:
        mask_everywhere(
            project_id, Post.objects.filter(pk__in=covering), partial(hidden, phrases=covered)
        )
    for post in posts:
        Post.objects.filter(pk=post.pk).update(text=texts[post.pk])
    return len(posts)


def nearest_source(
    model: type[Model], sources: Sequence[type[Model]]
) -> tuple[type[Model], str] | None:
    """The first of the sources that a model's rows hang on, and the lookup that leads there."""
    reached: dict[type[Model], list[str]] = {model: []}
    waiting = deque([model])
    while waiting:
        if (one := waiting.popleft()) in sources:
            return one, "__".join(reached[one]) or "pk"
        # A key that may be null would miss rows.
        for field in sorted(one._meta.concrete_fields, key=lambda field: field.null):
            link = field.remote_field
            if link and link.on_delete is CASCADE and link.model not in reached:
                reached[link.model] = [*reached[one], field.name]
                waiting.append(link.model)
    return None


def _rewrite(rows: QuerySet[Any], paths: list[list[str]], hide: Hide) -> None:
    meta = rows.model._meta
    guards = [
        f"{meta.label}:{trigger.name}"
        for trigger in getattr(meta, "triggers", ())
        if isinstance(trigger, pgtrigger.Protect)
    ]
    for row in rows.values("pk", *{path[0] for path in paths}):
        new = row
        for path in paths:
            new = _rewritten(new, path, hide)
        if changes := {name: value for name, value in new.items() if value != row[name]}:
            with pgtrigger.ignore(*guards) if guards else nullcontext():
                rows.model._base_manager.filter(pk=row["pk"]).update(**changes)


def _rewritten(value: Any, path: list[str], hide: Hide) -> Any:
    """A path passes through lists, and takes in every string below its end."""
    if isinstance(value, list):
        return [_rewritten(entry, path, hide) for entry in value]
    if isinstance(value, dict):
        return {
            key: _rewritten(entry, path[1:], hide) if path[:1] in ([], [key]) else entry
            for key, entry in value.items()
        }
    return hide(value) if isinstance(value, str) and not path else value
