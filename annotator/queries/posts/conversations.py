"""What was said before a turn. In a comment thread, that is the chain of turns that it answers."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Count, QuerySet

from annotator.models import Post, Study

SHOWN_TURNS = 12
MOST_LISTED_SPEAKERS = 200

_EARLIER = """
    WITH RECURSIVE chain(later_id, id, conversation, replies_to, distance) AS (
        SELECT id, id, conversation, replies_to, 0 FROM annotator_post
        WHERE id = ANY(%(posts)s) AND replies_to <> ''
        UNION ALL
        SELECT later_id, parent.id, conversation, parent.replies_to, distance + 1
        FROM chain, LATERAL (
            SELECT id, replies_to FROM annotator_post
            WHERE conversation = chain.conversation AND external_id = chain.replies_to
              AND replies_to IS NOT NULL ORDER BY turn LIMIT 1) parent
        WHERE distance < %(most)s AND chain.replies_to <> '' AND parent.id <> later_id
    ), found AS (
        SELECT later_id, id, distance FROM chain WHERE distance > 0
        UNION ALL
        SELECT own.id, earlier.id, own.turn - earlier.turn
        FROM annotator_post own, LATERAL (
            SELECT id, turn FROM annotator_post WHERE conversation = own.conversation AND turn < own.turn
            ORDER BY turn DESC LIMIT %(most)s) earlier
        WHERE own.id = ANY(%(posts)s) AND own.replies_to IS NULL
    )
    SELECT later_id, id, project_id, author_id, text, original, language, risk, is_flagged, turn, speaker
    FROM found JOIN annotator_post USING (id) ORDER BY later_id, distance DESC
"""


def earlier_turns_of(post_ids: Iterable[int], most: int = SHOWN_TURNS) -> dict[int, list[Post]]:
    """For each post, the last turns before it, oldest first. An unscreened turn has no text."""
    found = defaultdict(list)
    for turn in Post.objects.raw(_EARLIER, {"posts": list(post_ids), "most": most}):
        found[turn.later_id].append(turn)  # type: ignore[attr-defined]
    return found


def earlier_turns(post: Post) -> list[Post]:
    return earlier_turns_of([post.pk])[post.pk] if post.conversation else []


def _spoken_turns(study: Study) -> QuerySet[Post]:
    return study.project.posts.filter(conversation__isnull=False).exclude(speaker="")


def has_speakers(study: Study) -> bool:
    return _spoken_turns(study).exists()


def turns_by_speaker(study: Study) -> dict[str, int]:
    """For those who speak most."""
    counts = _spoken_turns(study).values_list("speaker").annotate(turns=Count("*"))
    return dict(counts.order_by("-turns", "speaker")[:MOST_LISTED_SPEAKERS])
