"""What derives from posts, as each model declares it. Masking and erasure know no table by name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db.models import Model, QuerySet

from annotator.domain.privacy.masking import masked
from inference.sentences import sentence_spans


@dataclass(frozen=True, kw_only=True)
class FromPosts:
    """A model's `from_posts`. It names, apart by spaces, each field of text, JSON or bytes and
    each stored file. Fields with `choices` need no naming.

    A row goes when a post does if it hangs on that post by cascading foreign keys.
    """

    # May repeat a post's words, so masks are applied to it. In JSON, "draft.note" is one key.
    prose: str = ""
    # Derives from a post but has no word to mask: ciphertext, digests, offsets, scores.
    coded: str = ""
    # Looked after by a class method, `redact(cls, redaction) -> int`, which counts what it removed.
    custom: str = ""
    unrelated: str = ""
    # The lookup that leads to a row's posts, if it should go with the last of them.
    ends_with: str = ""
    counted_as: str = ""  # What a receipt calls these rows.


@dataclass(frozen=True)
class Redaction:
    """Posts that are about to be masked or deleted. They still have their old text."""

    project_id: UUID
    posts: QuerySet[Any]
    items: QuerySet[Any]  # Those that show any of the posts.
    hide: Callable[[str], str] | None = None  # Masks a text. None if the posts are being deleted.
    is_erasure: bool = False  # Deleted for good, as an undone import's posts are not.

    def texts(self) -> Iterator[str]:
        """Each post that changes, whole and in every sentence cut, under each state of its masks."""
        rows = self.posts.exclude(text="").values_list(
            "text", "earlier_masks__spans", "items__spans", "items__annotations__spans"
        )
        for present, earlier, *cuts in rows.iterator():
            if not self.hide or self.hide(present) != present:
                for text in {present, masked(present, earlier or ())}:
                    spans = [(0, len(text)), *sentence_spans(text)]
                    spans += [span for cut in cuts for span in cut or ()]
                    yield from {text[start:end] for start, end in spans}


def declarations() -> dict[type[Model], FromPosts]:
    return {
        model: declared
        for model in apps.get_app_config("annotator").get_models()
        if (declared := getattr(model, "from_posts", None))
    }
