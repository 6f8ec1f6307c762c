"""From the staged rows to posts, items and answers."""

from typing import Any, NamedTuple

import orjson
from django.db import connection

from annotator.domain.posts.aligning import respaced
from annotator.models import Import, Study, User
from annotator.models.privacy.encryption import decrypt, keyed_digest
from annotator.pipelines.posts.importing.turns import number_turns

# After this many rows, the planner would otherwise take the tables for as small as they were.
FEWEST_FOR_STATISTICS = 1000
MOST_URGENT = 1000  # An import no larger than this is screened ahead of any backlog.

_DROP_ERASED = """
    WITH erased AS (SELECT digest FROM annotator_tombstone WHERE project_id = %(project)s)
    DELETE FROM staged
    WHERE EXISTS (TABLE erased) AND (fingerprint::text IN (TABLE erased) OR old_fingerprint::text IN (TABLE erased))
"""
# Version 1 made fingerprints with the white space and without the date.
_MATCH_OLD_POSTS = """
    UPDATE staged SET fingerprint = old_fingerprint FROM annotator_post post
    WHERE old_fingerprint IS NOT NULL AND NOT is_masked_copy
      AND post.project_id = %(project)s AND post.fingerprint = staged.old_fingerprint
      AND post.written_at IS NOT DISTINCT FROM staged.written_at
"""
_FRESH = """
    CREATE TEMPORARY TABLE fresh ON COMMIT DROP AS
    SELECT min(line) AS line FROM staged
    WHERE NOT EXISTS (SELECT FROM annotator_post post
                      WHERE project_id = %(project)s AND post.fingerprint = staged.fingerprint)
    GROUP BY fingerprint;
    ANALYZE fresh
"""
_RESPACED_ROWS = """
    SELECT own.line, own.spans, own.original, coalesce(post.original, first.original)
    FROM staged own
         LEFT JOIN annotator_post post ON post.project_id = %(project)s AND post.fingerprint = own.fingerprint
         LEFT JOIN (staged first JOIN fresh USING (line)) ON first.fingerprint = own.fingerprint
    WHERE own.spans IS NOT NULL AND NOT own.is_masked_copy
      AND NOT EXISTS (SELECT FROM fresh WHERE line = own.line)
      AND (own.text_digest, length(own.original))
          <> (coalesce(post.text_digest, first.text_digest), length(coalesce(post.original, first.original)))
"""
# A timeline's item stands on its author's first stored post, so a label on any message goes there.
_ANCHORS = """
    CREATE TEMPORARY TABLE anchors ON COMMIT DROP AS
    SELECT pseudonym, coalesce(
        (SELECT fingerprint FROM annotator_post JOIN annotator_author author ON author.id = author_id
         WHERE author.project_id = %(project)s AND author.pseudonym = first.pseudonym
         ORDER BY annotator_post.id + 0 LIMIT 1), fingerprint) AS anchor
    FROM (SELECT DISTINCT ON (pseudonym) pseudonym, fingerprint FROM staged
          WHERE %(is_timeline)s ORDER BY pseudonym, line) first
"""
# The first answer of each rater to each post, unless the study has it already.
_ANSWERS = """
    CREATE TEMPORARY TABLE answers ON COMMIT DROP AS
    SELECT DISTINCT ON (2, answer.rater) line, coalesce(anchor, fingerprint) AS fingerprint,
           spans::jsonb, answer.*, NULL::bigint AS rater_id, CASE WHEN is_onset THEN fingerprint END AS onset,
           coalesce(summaries::jsonb @? '$[*] ? (@.part != "")', false) AS brings_parts
    FROM staged LEFT JOIN anchors USING (pseudonym),
         jsonb_to_recordset(answers::jsonb) answer(rater text, is_skip bool, note text, choices jsonb, chains jsonb)
    WHERE answers IS NOT NULL ORDER BY 2, answer.rater, line;
    ANALYZE answers
"""
_COUNT_CONTRADICTIONS = """
    SELECT count(DISTINCT (staged.fingerprint, answer.rater, answer.choices))
    FROM staged LEFT JOIN anchors USING (pseudonym),
         jsonb_to_recordset(staged.answers::jsonb) answer(rater text, choices jsonb), answers kept
    WHERE staged.answers IS NOT NULL AND kept.fingerprint = coalesce(anchor, staged.fingerprint)
      AND kept.rater = answer.rater AND kept.choices <> answer.choices
"""
# It counts the final labels among them that the study has otherwise.
_DROP_KNOWN_ANSWERS = """
    WITH known AS (
        DELETE FROM answers USING annotator_post post, annotator_item item
        WHERE post.project_id = %(project)s AND post.fingerprint = answers.fingerprint
          AND item.post_id = post.id AND item.study_id = %(study)s
          AND CASE WHEN answers.rater = '' THEN item.final_id IS NOT NULL OR EXISTS (
                       SELECT FROM annotator_annotation WHERE item_id = item.id AND kind <> 'rating')
                   ELSE EXISTS (SELECT FROM annotator_assignment
                                WHERE item_id = item.id AND rater_id = answers.rater_id) END
        RETURNING answers.rater, choices, item.final_id)
    SELECT count(*) FROM known WHERE rater = '' AND
        ARRAY(SELECT DISTINCT choice ->> 1 FROM jsonb_array_elements(choices) choice ORDER BY 1)
        <> ARRAY(SELECT DISTINCT key::text FROM annotator_mark WHERE annotation_id = final_id ORDER BY 1)
"""
_COUNTS = """
    SELECT (SELECT count(*) FROM fresh),
           (SELECT count(DISTINCT fingerprint) FROM answers WHERE NOT is_skip),
           (SELECT count(*) FROM staged)
           - (SELECT count(*) FROM (SELECT line FROM fresh
                                    UNION SELECT line FROM answers WHERE rater <> '') used),
           EXISTS (SELECT FROM answers JOIN annotator_post USING (fingerprint)
                   WHERE project_id = %(project)s)
"""
_AUTHORS = """
    INSERT INTO annotator_author (project_id, pseudonym, handle, split)
    SELECT %(project)s, pseudonym, (array_agg(handle))[1], coalesce(min(named_split), min(hashed_split))
    FROM staged WHERE pseudonym IS NOT NULL GROUP BY pseudonym ORDER BY min(line)
    ON CONFLICT DO NOTHING
"""
_KNOWN_POSTS = """
    SELECT lower(span), upper(span) - 1 FROM unnest((
        SELECT range_agg(int8range(id, id, '[]')) FROM annotator_post
        WHERE project_id = %(project)s AND fingerprint IN (SELECT fingerprint FROM staged))) span
"""
_POSTS = """
    WITH stored AS (
        INSERT INTO annotator_post (project_id, author_id, external_id, fingerprint, text_digest,
                                    original, text, language, split, written_at, extra, original_extra,
                                    conversation, turn, speaker, replies_to)
        SELECT %(project)s, author.id, external_id, fingerprint, text_digest, original, '', language,
               coalesce(turns.split, named_split, author.split, hashed_split), written_at, extra::jsonb,
               original_extra, conversation, turns.turn, speaker, replies_to
        FROM staged JOIN fresh USING (line) LEFT JOIN turns USING (line) LEFT JOIN annotator_author author
             ON author.project_id = %(project)s AND author.pseudonym = staged.pseudonym
        ORDER BY coalesce(turns.first_line, line), turns.turn RETURNING id
    ) SELECT min(id), max(id) FROM stored
"""
# A text follows its first copy. But one that a file names for testing must never be trained on.
# A turn is more than its words, so only a thread's opening counts, and takes its thread along.
_ONE_SIDE_PER_TEXT = """
    WITH twins AS (
        SELECT text_digest,
               CASE WHEN NOT bool_or(is_named) THEN (array_agg(split ORDER BY id))[1]
                    WHEN bool_or(split = 'test') THEN 'test'
                    WHEN bool_or(split = 'validation') THEN 'validation'
                    ELSE 'train' END AS split
        FROM annotator_post JOIN (
            SELECT text_digest, bool_or(named_split IS NOT NULL) AS is_named
            FROM staged JOIN fresh USING (line) GROUP BY text_digest) new USING (text_digest)
        WHERE conversation IS NULL OR replies_to = ''
        GROUP BY text_digest HAVING min(split) <> max(split)
    ), moved AS (
        UPDATE annotator_post post SET split = twins.split FROM twins
        WHERE post.text_digest = twins.text_digest AND post.split <> twins.split
          AND (conversation IS NULL OR replies_to = '')
        RETURNING id, conversation, post.split)
    UPDATE annotator_post post SET split = moved.split FROM moved
    WHERE post.conversation = moved.conversation AND post.id <> moved.id;
    DELETE FROM annotator_gold gold USING annotator_item item, annotator_post post
    WHERE item.id = gold.item_id AND post.id = item.post_id AND post.split = 'test'
"""
_ITEMS = """
    INSERT INTO annotator_item (study_id, post_id, is_urgent, spans)
    SELECT study.id, post.id, %(is_urgent)s,
           coalesce(CASE WHEN study.id = %(study)s THEN given.spans END, '[]')::jsonb
    FROM annotator_study study, annotator_post post LEFT JOIN (
        SELECT DISTINCT ON (fingerprint) fingerprint, spans FROM staged WHERE spans IS NOT NULL
        ORDER BY fingerprint, answers IS NULL, line) given USING (fingerprint)
    WHERE study.project_id = %(project)s AND post.project_id = %(project)s
      AND post.id BETWEEN %(first)s AND %(last)s
      AND NOT study.is_timeline
    ORDER BY post.id;
    INSERT INTO annotator_item (study_id, post_id, is_urgent)
    SELECT study.id, first.id, %(is_urgent)s FROM annotator_study study, (
        SELECT min(id) AS id, author_id FROM annotator_post
        WHERE project_id = %(project)s AND id BETWEEN %(first)s AND %(last)s AND author_id IS NOT NULL
        GROUP BY author_id) first
    WHERE study.project_id = %(project)s AND study.is_timeline AND NOT EXISTS (
        SELECT FROM annotator_post WHERE author_id = first.author_id AND id + 0 < %(first)s OFFSET 0)
    ORDER BY first.id;
    UPDATE annotator_item item SET has_news = true, is_urgent = %(is_urgent)s
    FROM annotator_study study, annotator_post own
    WHERE study.project_id = %(project)s AND study.is_timeline AND item.study_id = study.id
      AND own.id = item.post_id AND own.id < %(first)s AND own.author_id IN (
          SELECT author_id FROM annotator_post WHERE id BETWEEN %(first)s AND %(last)s)
"""
# Each answer gets its ids first, so that seats, annotations and marks are one statement each.
_STORE_ANSWERS = """
    CREATE TEMPORARY TABLE placed ON COMMIT DROP AS
    SELECT answers.*, item.id AS item_id, item.round, post.author_id,
           nextval('annotator_annotation_id_seq') AS annotation_id,
           CASE WHEN rater <> '' THEN nextval('annotator_assignment_id_seq') END AS seat_id
    FROM answers JOIN annotator_post post USING (fingerprint)
         JOIN annotator_item item ON item.post_id = post.id AND item.study_id = %(study)s
    WHERE post.project_id = %(project)s ORDER BY line;
    ANALYZE placed;

    UPDATE annotator_item item SET
        state = 'screening', dispute = '', final_at = NULL, spans = coalesce(first.spans, item.spans),
        needs_summary = (%(has_sentences)s AND first.final_id IS NOT NULL AND NOT first.brings_parts)
            OR EXISTS (SELECT FROM annotator_summary WHERE item_id = item.id),
        final_id = first.final_id
    FROM (SELECT item_id, min(annotation_id) FILTER (WHERE rater = '') AS final_id,
                 bool_or(brings_parts) AS brings_parts,
                 (array_agg(spans ORDER BY rater))[1] AS spans
          FROM placed GROUP BY item_id) first
    WHERE item.id = first.item_id AND item.state <> 'set_aside' AND NOT EXISTS (
        SELECT FROM annotator_annotation WHERE item_id = item.id AND kind <> 'rating');
    DELETE FROM annotator_assignment WHERE status = 'waiting' AND item_id IN (SELECT item_id FROM placed);
    UPDATE annotator_assignment SET status = 'withdrawn'
    WHERE status IN ('claimed', 'reserved') AND item_id IN (SELECT item_id FROM placed WHERE rater = '');

    INSERT INTO annotator_assignment (id, item_id, study_id, rater_id, status, round, number,
                                      seat_count, revision, skip_reason)
    SELECT seat_id, item_id, %(study)s, rater_id, CASE WHEN is_skip THEN 'skipped' ELSE 'submitted' END,
           round, row_number() OVER (PARTITION BY item_id, is_skip ORDER BY line) + coalesce(taken, 0),
           %(raters)s, (NOT is_skip)::int, CASE WHEN is_skip THEN 'other' ELSE '' END
    FROM placed LEFT JOIN (
        SELECT item_id, round, max(number) AS taken FROM annotator_assignment
        WHERE item_id IN (SELECT item_id FROM placed) AND purpose = 'work'
          AND status NOT IN ('skipped', 'withdrawn') GROUP BY item_id, round
    ) earlier USING (item_id, round) WHERE rater <> '';

    INSERT INTO annotator_annotation (id, item_id, assignment_id, author_id, kind, revision,
                                      scheme_id, spans, unsure, note, chains, onset, seen_until)
    SELECT annotation_id, item_id, seat_id, rater_id,
           CASE WHEN rater = '' THEN 'imported' ELSE 'rating' END, 1, %(scheme)s, spans, '[]', note, chains,
           (SELECT id FROM annotator_post WHERE project_id = %(project)s AND fingerprint = placed.onset),
           CASE WHEN %(is_timeline)s THEN (SELECT max(id + 0) FROM annotator_post WHERE author_id = placed.author_id) END
    FROM placed WHERE NOT is_skip;
    INSERT INTO annotator_mark (annotation_id, unit, key)
    SELECT annotation_id, (choice ->> 0)::int, choice ->> 1
    FROM placed, jsonb_array_elements(choices) choice WHERE NOT is_skip;
    DROP TABLE placed
"""
_LABELLED_POSTS = """
    SELECT id FROM annotator_post WHERE project_id = %(project)s AND fingerprint IN (
        SELECT coalesce(anchor, fingerprint) FROM staged LEFT JOIN anchors USING (pseudonym)
        WHERE answers IS NOT NULL)
"""
_SUMMARIES = """
    INSERT INTO annotator_summary (item_id, chain, part, state, basis, drafted, text, source, failure)
    SELECT item.id, summary.chain, left(summary.part, 60), 'imported', '[]', '[]', summary.text, '', ''
    FROM staged JOIN annotator_post post USING (fingerprint)
         JOIN annotator_item item ON item.post_id = post.id AND item.study_id = %(study)s,
         jsonb_to_recordset(summaries::jsonb) summary(text text, part text, chain int)
    WHERE summaries IS NOT NULL AND post.project_id = %(project)s ORDER BY line ON CONFLICT DO NOTHING
"""


class Tally(NamedTuple):
    posts: int
    labelled: int
    duplicates: int
    erased: int
    contradictions: int  # Labels on a repeated row that differ from those taken first.
    labels_earlier_posts: bool
    has_raters: bool


def _values(study: Study) -> dict[str, Any]:
    return {
        "project": study.project_id,
        "study": study.pk,
        "scheme": study.scheme_id,
        "is_timeline": study.is_timeline,
        "has_sentences": study.tree.level == "sentence",
        "raters": study.raters_per_item,
    }


def sift(study: Study, *, is_dry_run: bool) -> Tally:
    """Find what is new in `staged`: its posts go into `fresh`, and its labels into `answers`."""
    values = _values(study)
    with connection.cursor() as cursor:
        cursor.execute(_DROP_ERASED, values)
        erased = cursor.rowcount
        cursor.execute(_MATCH_OLD_POSTS, values)
        cursor.execute(_FRESH, values)
        _follow_spacing(cursor, values)
        cursor.execute(_ANCHORS, values)
        cursor.execute(_ANSWERS)
        cursor.execute(_COUNT_CONTRADICTIONS)
        [contradictions] = cursor.fetchone()
        cursor.execute("SELECT DISTINCT rater FROM answers WHERE rater <> '' ORDER BY rater")
        names = [name for (name,) in cursor.fetchall()]
        cursor.execute(
            "UPDATE answers SET rater_id = known.id "
            "FROM unnest(%s::text[], %s::bigint[]) known(name, id) WHERE rater = known.name",
            [names, [_imported_rater(study, name, is_dry_run) for name in names]],
        )
        cursor.execute(_DROP_KNOWN_ANSWERS, values)
        contradictions += cursor.fetchone()[0]
        cursor.execute(_COUNTS, values)
        posts, labelled, duplicates, labels_earlier = cursor.fetchone()
    return Tally(posts, labelled, duplicates, erased, contradictions, labels_earlier, bool(names))


def _follow_spacing(cursor: Any, values: dict[str, Any]) -> None:
    """A repeated row may be spaced otherwise than the text that is kept, and so count otherwise."""
    cursor.execute(_RESPACED_ROWS, values)
    if rows := cursor.fetchall():
        moved = [
            orjson.dumps(respaced(orjson.loads(spans), decrypt(own), decrypt(kept))).decode()
            for _, spans, own, kept in rows
        ]
        cursor.execute(
            "UPDATE staged SET spans = moved.spans "
            "FROM unnest(%s::bigint[], %s::text[]) moved(line, spans) WHERE staged.line = moved.line",
            [[row[0] for row in rows], moved],
        )


def store(batch: Import, tally: Tally) -> None:
    """Store what `sift` found."""
    values = _values(batch.study) | {"is_urgent": tally.posts <= MOST_URGENT}
    is_large = tally.posts + tally.labelled > FEWEST_FOR_STATISTICS
    batch.changed_earlier_posts = tally.labels_earlier_posts
    with connection.cursor() as cursor:
        cursor.execute(_KNOWN_POSTS, values)
        batch.held = cursor.fetchall()
        cursor.execute(_AUTHORS, values)
        number_turns(cursor, values)
        cursor.execute(_POSTS, values)
        values["first"], values["last"] = new = cursor.fetchone()
        batch.first_post_id, batch.last_post_id = new
        batch.held += [new] if tally.posts else []
        cursor.execute(_ONE_SIDE_PER_TEXT, values)
        cursor.execute(_ITEMS, values)
        if is_large:
            cursor.execute(
                "ANALYZE annotator_post (project_id, fingerprint), annotator_item (study_id, post_id)"
            )
        if tally.labelled or tally.has_raters:
            cursor.execute(_STORE_ANSWERS, values)
            if is_large:
                cursor.execute("ANALYZE annotator_assignment, annotator_annotation, annotator_mark")
        cursor.execute(_SUMMARIES, values)


def labelled_posts(study: Study) -> list[int]:
    """The posts that the file has labels for, whether or not they are new."""
    with connection.cursor() as cursor:
        cursor.execute(_LABELLED_POSTS, _values(study))
        return [pk for (pk,) in cursor]


def drop_staged() -> None:
    """Another import may follow in the same transaction."""
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE IF EXISTS staged, fresh, answers, anchors, turns")


def _imported_rater(study: Study, name: str, is_dry_run: bool) -> int | None:
    """A rater from another tool gets an account that nobody can sign in to."""
    email = f"{keyed_digest(str(study.project_id), 'rater', name).hex()}@imported.invalid"
    if is_dry_run:
        return User.objects.filter(email=email).values_list("pk", flat=True).first()
    fields = {"name": name[:100], "is_active": False, "password": "!"}
    return User.objects.get_or_create(email=email, defaults=fields)[0].pk
