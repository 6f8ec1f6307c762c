"""The earlier turns above a post, and the choice of whose turns are labelled."""

from typing import NamedTuple

from django.utils.translation import gettext

from annotator.actions.triage.exposure import takes_flagged_now
from annotator.domain.posts.speakers import role_named
from annotator.models import Post
from annotator.queries.posts.conversations import earlier_turns
from annotator.web.guards import Request


class ShownTurn(NamedTuple):
    speaker: str
    is_same_speaker: bool
    text: str  # Empty where it is withheld.
    language: str
    is_sensitive: bool


class Earlier(NamedTuple):
    """What templates/posts/earlier_turns.html takes as `earlier`."""

    turns: list[ShownTurn]
    speaker: str
    number: int | None


def speaker_title(speaker: str) -> str:
    if role := role_named(speaker):
        return role.title()
    return gettext("Speaker %(code)s") % {"code": speaker[:4].upper()}


def earlier_for(request: Request, post: Post) -> Earlier | None:
    """Whoever takes no flagged posts now gets no flagged or unscored turn either."""
    if not post.conversation:
        return None
    member = request.user.memberships.get(project=post.project_id)
    takes_flagged = takes_flagged_now(member, request.study)
    letters: dict[int, str] = {}

    def title(turn: Post) -> str:
        if turn.speaker:
            return speaker_title(turn.speaker)
        code = letters.setdefault(turn.author_id or -turn.pk, chr(ord("A") + len(letters)))
        return gettext("Speaker %(code)s") % {"code": code}

    def shown(turn: Post) -> ShownTurn:
        is_sensitive = turn.is_flagged or turn.risk is None
        text = turn.text if takes_flagged or not is_sensitive else ""
        if text:
            request.shown_posts.add(turn.pk)
        return ShownTurn(
            titles[turn.pk], titles[turn.pk] == titles[post.pk], text, turn.language, is_sensitive
        )

    turns = earlier_turns(post)
    titles = {turn.pk: title(turn) for turn in [*turns, post]}
    number = post.turn if post.replies_to is None else None
    return Earlier(list(map(shown, turns)), titles[post.pk], number)
