"""From the staged rows to posts, items and answers."""

from typing import Any

from django.db import connection

from annotator.models import Import, Study, User
from annotator.models.privacy.encryption import keyed_digest

# After this many rows, the planner would otherwise take the tables for as small as they were.
FEWEST_FOR_STATISTICS = 1000
MOST_URGENT = 1000  # An import no larger than this is screened ahead of any backlog.

_DROP_ERASED = """
    WITH erased AS (SELECT digest FROM annotator_tombstone WHERE project_id = %(project)s)
    DELETE FROM staged
    WHERE EXISTS (TABLE erased) AND (pseudonym IN (TABLE erased) OR fingerprint::text IN (TABLE erased))
"""
_FRESH = """
    CREATE TEMPORARY TABLE fresh ON COMMIT DROP AS
    SELECT min(line) AS line FROM staged
    WHERE NOT EXISTS (SELECT FROM annotator_post post
                      WHERE project_id = %(project)s AND post.fingerprint = staged.fingerprint)
    GROUP BY fingerprint;
    ANALYZE fresh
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
           spans::jsonb, answer.*, NULL::bigint AS rater_id, CASE WHEN is_onset THEN fingerprint END AS onset
    FROM staged LEFT JOIN anchors USING (pseudonym),
         jsonb_to_recordset(answers::jsonb) answer(rater text, is_skip bool, note text, choices jsonb)
    WHERE answers IS NOT NULL ORDER BY 2, answer.rater, line;
    ANALYZE answers
"""
_DROP_KNOWN_ANSWERS = """
    DELETE FROM answers USING annotator_post post, annotator_item item
    WHERE post.project_id = %(project)s AND post.fingerprint = answers.fingerprint
      AND item.post_id = post.id AND item.study_id = %(study)s
      AND CASE WHEN answers.rater = '' THEN item.final_id IS NOT NULL OR EXISTS (
                   SELECT FROM annotator_annotation WHERE item_id = item.id AND kind <> 'rating')
               ELSE EXISTS (SELECT FROM annotator_assignment
                            WHERE item_id = item.id AND rater_id = answers.rater_id) END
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
    FROM staged WHERE pseudonym IS NOT NULL GROUP BY pseudonym ON CONFLICT DO NOTHING
"""
_POSTS = """
    WITH stored AS (
        INSERT INTO annotator_post (project_id, author_id, external_id, fingerprint, text_digest,
                                    original, text, language, split, written_at, extra, original_extra)
        SELECT %(project)s, author.id, external_id, fingerprint, text_digest, original, '', language,
               coalesce(named_split, author.split, hashed_split), written_at, extra::jsonb, original_extra
        FROM staged JOIN fresh USING (line) LEFT JOIN annotator_author author
             ON author.project_id = %(project)s AND author.pseudonym = staged.pseudonym
        ORDER BY line RETURNING id
    ) SELECT min(id), max(id) FROM stored
"""
# A text follows its first copy. But one that a file names for testing must never be trained on.
_ONE_SIDE_PER_TEXT = """
    UPDATE annotator_post post SET split = twins.split FROM (
        SELECT text_digest,
               CASE WHEN NOT bool_or(is_named) THEN (array_agg(split ORDER BY id))[1]
                    WHEN bool_or(split = 'test') THEN 'test'
                    WHEN bool_or(split = 'validation') THEN 'validation'
                    ELSE 'train' END AS split
        FROM annotator_post JOIN (
            SELECT text_digest, bool_or(named_split IS NOT NULL) AS is_named
            FROM staged JOIN fresh USING (line) GROUP BY text_digest) new USING (text_digest)
        GROUP BY text_digest HAVING min(split) <> max(split)
    ) twins WHERE post.text_digest = twins.text_digest AND post.split <> twins.split;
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
      AND (NOT study.is_timeline OR post.id = (SELECT min(id + 0) FROM annotator_post WHERE author_id = post.author_id))
    ORDER BY post.id;
    UPDATE annotator_item item SET has_news = true, is_urgent = %(is_urgent)s
    FROM annotator_study study, annotator_post own
    WHERE study.project_id = %(project)s AND study.is_timeline AND item.study_id = study.id
      AND own.id = item.post_id AND own.id < %(first)s AND own.author_id IN (
          SELECT author_id FROM annotator_post WHERE id BETWEEN %(first)s AND %(last)s)
"""
# Each answer gets its ids first, so that seats, annotations and marks are one statement each.
_STORE_ANSWERS = """
    CREATE TEMPORARY TABLE placed ON COMMIT DROP AS
    SELECT answers.*, item.id AS item_id, item.round,
           nextval('annotator_annotation_id_seq') AS annotation_id,
           CASE WHEN rater <> '' THEN nextval('annotator_assignment_id_seq') END AS seat_id
    FROM answers JOIN annotator_post post USING (fingerprint)
         JOIN annotator_item item ON item.post_id = post.id AND item.study_id = %(study)s
    WHERE post.project_id = %(project)s ORDER BY line;
    ANALYZE placed;

    UPDATE annotator_item item SET
        state = 'screening', dispute = '', final_at = NULL, spans = coalesce(first.spans, item.spans),
        needs_summary = EXISTS (SELECT FROM annotator_summary WHERE item_id = item.id),
        final_id = first.final_id
    FROM (SELECT item_id, min(annotation_id) FILTER (WHERE rater = '') AS final_id,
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
                                      scheme_id, spans, unsure, note, onset)
    SELECT annotation_id, item_id, seat_id, rater_id,
           CASE WHEN rater = '' THEN 'imported' ELSE 'rating' END, 1, %(scheme)s, spans, '[]', note,
           (SELECT id FROM annotator_post WHERE project_id = %(project)s AND fingerprint = placed.onset)
    FROM placed WHERE NOT is_skip;
    INSERT INTO annotator_mark (annotation_id, unit, key)
    SELECT annotation_id, (choice ->> 0)::int, choice ->> 1
    FROM placed, jsonb_array_elements(choices) choice WHERE NOT is_skip;
    DROP TABLE placed
"""
_SUMMARIES = """
    INSERT INTO annotator_summary (item_id, part, state, basis, drafted, text, source, failure)
    SELECT item.id, left(summary.key, 60), 'imported', '[]', '[]', summary.value, '', ''
    FROM staged JOIN annotator_post post USING (fingerprint)
         JOIN annotator_item item ON item.post_id = post.id AND item.study_id = %(study)s,
         jsonb_each_text(summaries::jsonb) summary
    WHERE summaries IS NOT NULL AND post.project_id = %(project)s ORDER BY line ON CONFLICT DO NOTHING
"""


def store(batch: Import, *, is_dry_run: bool) -> dict[str, int]:
    """Count what is new in `staged` and, unless it is a dry run, store it."""
    study = batch.study
    values: dict[str, Any] = {
        "project": study.project_id,
        "study": study.pk,
        "scheme": study.scheme_id,
        "is_timeline": study.is_timeline,
        "raters": study.raters_per_item,
    }
    with connection.cursor() as cursor:
        cursor.execute(_DROP_ERASED, values)
        erased = cursor.rowcount
        cursor.execute(_FRESH, values)
        cursor.execute(_ANCHORS, values)
        cursor.execute(_ANSWERS)
        cursor.execute("SELECT DISTINCT rater FROM answers WHERE rater <> '' ORDER BY rater")
        names = [name for (name,) in cursor.fetchall()]
        cursor.execute(
            "UPDATE answers SET rater_id = known.id "
            "FROM unnest(%s::text[], %s::bigint[]) known(name, id) WHERE rater = known.name",
            [names, [_imported_rater(study, name, is_dry_run) for name in names]],
        )
        cursor.execute(_DROP_KNOWN_ANSWERS, values)
        cursor.execute(_COUNTS, values)
        posts, labelled, duplicates, batch.changed_earlier_posts = cursor.fetchone()
        values["is_urgent"] = posts <= MOST_URGENT
        if not is_dry_run:
            cursor.execute(_AUTHORS, values)
            cursor.execute(_POSTS, values)
            batch.first_post_id, batch.last_post_id = values["first"], values["last"] = (
                cursor.fetchone()
            )
            cursor.execute(_ONE_SIDE_PER_TEXT, values)
            cursor.execute(_ITEMS, values)
            is_large = posts + labelled > FEWEST_FOR_STATISTICS
            if is_large:
                cursor.execute(
                    "ANALYZE annotator_post (project_id, fingerprint), annotator_item (study_id, post_id)"
                )
            if labelled or names:
                cursor.execute(_STORE_ANSWERS, values)
                if is_large:
                    cursor.execute(
                        "ANALYZE annotator_assignment, annotator_annotation, annotator_mark"
                    )
            cursor.execute(_SUMMARIES, values)
        cursor.execute("DROP TABLE staged, fresh, answers, anchors")
    counts = {"posts": posts, "labelled": labelled, "duplicates": duplicates}
    return counts | ({"erased": erased} if erased else {})


def _imported_rater(study: Study, name: str, is_dry_run: bool) -> int | None:
    """A rater from another tool gets an account that nobody can sign in to."""
    email = f"{keyed_digest(str(study.project_id), 'rater', name).hex()}@imported.invalid"
    if is_dry_run:
        return User.objects.filter(email=email).values_list("pk", flat=True).first()
    fields = {"name": name[:100], "is_active": False, "password": "!"}
    return User.objects.get_or_create(email=email, defaults=fields)[0].pk
