"""The one way by which a post's text reaches a person."""

from contextvars import ContextVar
from functools import cached_property

from annotator.access import Right, has_been_given, may
from annotator.domain.privacy.masking import WITHHELD
from annotator.models import Item, Post, Study, User
from annotator.models.privacy.sensitivity import is_sensitive


class Reader:
    """The person behind one request, and the right under which they made it."""

    def __init__(self, user: User, study: Study, right: Right) -> None:
        self.seen: set[int] = set()
        self._user, self._study, self._right = user, study, right
        self._given: dict[int, bool] = {}

    def may_read(self, post: Post, anchor_id: int) -> bool:
        if post.project_id != self._study.project_id or not post.text:
            return False
        if is_sensitive(post) and self._has_opted_out:
            return False
        if anchor_id not in self._given:
            self._given[anchor_id] = may(self._study, Right.REVIEW) or has_been_given(
                self._user, self._study, anchor_id
            )
        return self._given[anchor_id]

    @cached_property
    def _has_opted_out(self) -> bool:
        """Triage and review are where flagged posts go when raters decline them, so they show all."""
        declining = self._user.memberships.filter(
            project=self._study.project_id, takes_flagged=False
        )
        return self._right in (Right.READ, Right.LABEL) and declining.exists()


present_reader: ContextVar[Reader | None] = ContextVar("reader", default=None)


def shown(post: Post, text: str | None = None, *, beside: Item | None = None) -> str:
    """Return the post's text, or `text` taken from it, and note the view for the audit trail.

    Whoever may not read it gets `WITHHELD` for each character, so that offsets still hold. A junior
    reads only posts that they were given, and those shown `beside` one, such as a timeline's other
    messages. Outside a request there is no reader: commands and workers hold the keys anyway.
    """
    text = post.text if text is None else text
    if reader := present_reader.get():
        if not reader.may_read(post, beside.post_id if beside else post.pk):
            return WITHHELD * len(text)
        reader.seen.add(post.pk)
    return text
