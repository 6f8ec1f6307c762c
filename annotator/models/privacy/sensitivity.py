"""A post is sensitive while it is flagged or has no score. Three spellings of that one rule."""

from django.db.models import Q

from annotator.models.posts.posts import Post

SENSITIVE_POST = "{0}is_flagged OR {0}risk IS NULL"  # Takes a table's alias with its dot, or "".


def is_sensitive(post: Post) -> bool:
    return post.is_flagged or post.risk is None


def sensitive(path: str = "") -> Q:
    """`path` leads to the post: "item__post__"."""
    return Q(**{f"{path}is_flagged": True}) | Q(**{f"{path}risk__isnull": True})
