"""Conversations in an import: who speaks, in what order, and on which side of the split."""

from typing import Any

from annotator.domain.posts.speakers import is_pseudonym, role_named
from annotator.formats.posts.records import Record
from annotator.models.privacy.encryption import pseudonym_of

_FOLLOW_REPLIES = """
    CREATE TEMPORARY TABLE replies ON COMMIT DROP AS
    SELECT line, external_id, replies_to, conversation FROM staged WHERE follows_parent;
    CREATE INDEX ON replies (replies_to);
    ANALYZE replies;
    WITH RECURSIVE thread(line, external_id, conversation) AS (
        SELECT line, external_id, conversation FROM replies own
        WHERE NOT EXISTS (SELECT FROM replies WHERE external_id = own.replies_to)
        UNION
        SELECT reply.line, reply.external_id, thread.conversation FROM thread, LATERAL (
            SELECT line, external_id FROM replies WHERE replies_to = thread.external_id OFFSET 0) reply)
    UPDATE staged SET conversation = thread.conversation FROM thread
    WHERE staged.line = thread.line AND staged.conversation <> thread.conversation;
    DROP TABLE replies
"""
# A conversation lies where the file says, else where it lies already, else with one of its authors:
# whoever opened a thread, or the newest labelled speaker, since a therapist is in every session.
_CONVERSATIONS = """
    CREATE TEMPORARY TABLE conversations ON COMMIT DROP AS
    SELECT conversation, first_line,
           CASE WHEN named = '{}' THEN coalesce(stored, authors)
                WHEN 'test' = ANY(named || stored) THEN 'test'
                WHEN 'validation' = ANY(named || stored) THEN 'validation'
                ELSE 'train' END AS split
    FROM (
        SELECT conversation, min(line) AS first_line,
               array_remove(array_agg(DISTINCT named_split), NULL) AS named,
               (array_agg(coalesce(author.split::text, hashed_split) ORDER BY is_context, replies_to <> '',
                          CASE WHEN replies_to IS NULL THEN -author.id END, line))[1] AS authors,
               (SELECT split::text FROM annotator_post WHERE conversation = staged.conversation LIMIT 1) AS stored
        FROM staged JOIN fresh USING (line) LEFT JOIN annotator_author author
             ON author.project_id = %(project)s AND author.pseudonym = staged.pseudonym
        WHERE conversation IS NOT NULL GROUP BY conversation) found;
    ANALYZE conversations
"""
# A new turn goes after the last stored one that precedes it in the file, or else at the end.
_TURNS = """
    CREATE TEMPORARY TABLE turns ON COMMIT DROP AS
    WITH listed AS (
        SELECT line, conversation, place, known, coalesce(
                   max(known) OVER (PARTITION BY conversation ORDER BY place, line),
                   min(known) OVER (PARTITION BY conversation) - 1) AS follows
        FROM (SELECT line, conversation, place, (
                  SELECT turn FROM annotator_post
                  WHERE fresh.line IS NULL AND project_id = %(project)s AND fingerprint = staged.fingerprint) AS known
              FROM staged JOIN conversations USING (conversation) LEFT JOIN fresh USING (line)) own)
    SELECT line, id, first_line, split,
           row_number() OVER (PARTITION BY conversation ORDER BY follows, id, place, line) AS turn
    FROM (SELECT line, NULL AS id, conversation, place, follows FROM listed JOIN fresh USING (line)
          UNION ALL
          SELECT NULL, id, conversation, NULL, turn FROM annotator_post
          WHERE conversation IN (SELECT conversation FROM conversations)) every
         JOIN conversations USING (conversation);
    ANALYZE turns;
    UPDATE annotator_post post SET turn = turns.turn, split = turns.split FROM turns
    WHERE post.id = turns.id AND (post.turn, post.split) <> (turns.turn, turns.split);
    DROP TABLE conversations
"""


def speaker_key(project_id: object, name: str) -> str:
    """What `Post.speaker` holds. Our own exports have pseudonyms already."""
    name = name.strip()
    return role_named(name) or (name if is_pseudonym(name) else pseudonym_of(project_id, name))


def author_of_turn(record: Record) -> str:
    """A name is one person everywhere, but each conversation has its own "client"."""
    role = role_named(record.speaker)
    return f"{record.conversation}/{role}" if role else record.speaker


def number_turns(cursor: Any, values: dict[str, Any]) -> None:
    """Fill the table `turns` with each fresh turn's number and split."""
    for statement in (_FOLLOW_REPLIES, _CONVERSATIONS, _TURNS):
        cursor.execute(statement, values)
