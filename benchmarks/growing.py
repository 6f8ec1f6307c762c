"""Growing a furnished study to any size in SQL, since screening a million posts takes hours.

A tenth of the posts are rated twice, and 7 in 10 of those are final. A fifth are flagged.
"""

import json
from pathlib import Path

from benchmarks.corpora import made_up_posts

_GROW = """
    SET LOCAL session_replication_role = replica;
    CREATE TEMPORARY TABLE new ON COMMIT DROP AS
    SELECT n + 1000 AS id, n %% 10 = 0 AS is_rated, n %% 10 = 0 AND n / 10 %% 10 < 7 AS is_final, n %% 5 = 3 AS is_flagged,
           n %% %(kinds)s AS kind FROM generate_series(0, %(last)s) n;
    ANALYZE new, sample;
    INSERT INTO annotator_author (id, project_id, pseudonym, handle, split)
    SELECT id / 5, %(project)s, left(md5((id / 5)::text), 16), (SELECT original FROM sample LIMIT 1), 'train' FROM new WHERE id %% 5 = 0;
    INSERT INTO annotator_post (id, project_id, author_id, external_id, fingerprint, text_digest, original, text,
                                language, split, extra, risk, is_flagged)
    SELECT id, %(project)s, id / 5, id, md5(id::text)::uuid, md5(id::text)::uuid, original,
           -- Two common characters differ in each open copy, or cached embeddings would do the model's work.
           CASE WHEN is_rated THEN text ELSE translate(text, '我的', chr(19968 + id %% 20000) || chr(19968 + id / 20000)) END, 'zh',
           (ARRAY['train', 'train', 'train', 'validation', 'test'])[id / 10 %% 5 + 1], '{}',
           CASE WHEN is_flagged THEN 0.1 + random() * 0.9 ELSE 0.01 END, is_flagged
    FROM new JOIN sample USING (kind) ORDER BY id;
    INSERT INTO annotator_flag (post_id, project_id, author_id, state, reasons, sentences, urgency, is_overdue, needs_notice, rating, outcome)
    SELECT id, project_id, author_id, 'open', '["model"]', '[]', risk, false, false, '', ''
    FROM annotator_post WHERE is_flagged AND id IN (SELECT id FROM new);
    INSERT INTO annotator_item (id, study_id, post_id, state, spans, dispute, final_id, final_at)
    SELECT id, %(study)s, id, CASE WHEN is_final THEN 'final' WHEN is_rated THEN 'disputed' ELSE 'open' END, spans,
           CASE WHEN is_rated AND NOT is_final THEN 'subtype' ELSE '' END,
           CASE WHEN is_final THEN 10 * id + 1 END, CASE WHEN is_final THEN now() END
    FROM new JOIN sample USING (kind) ORDER BY id;
    CREATE TEMPORARY TABLE seats ON COMMIT DROP AS
    SELECT 10 * id + number AS id, id AS item, number, is_final, spans, (%(raters)s::bigint[])[(id / 10 + number) %% 10 + 1] AS rater
    FROM new JOIN sample USING (kind), generate_series(1, 2) number WHERE is_rated ORDER BY 1;
    INSERT INTO annotator_assignment (id, item_id, study_id, is_sensitive)
    SELECT 10 * id, id, %(study)s, is_flagged FROM new WHERE NOT is_rated;
    INSERT INTO annotator_assignment (id, item_id, study_id, rater_id, status, number, seat_count, revision, finished_at)
    SELECT id, item, %(study)s, rater, 'submitted', number, 2, 1, now() - random() * interval '100 days' FROM seats;
    INSERT INTO annotator_annotation (id, item_id, assignment_id, author_id, kind, revision, scheme_id, spans, unsure, note, seconds)
    SELECT id, item, id, rater, 'rating', 1, %(scheme)s, spans, '[]', '', 20 FROM seats;
    INSERT INTO annotator_mark (annotation_id, unit, key)
    SELECT id, unit, (%(keys)s::text[])[(item / 10 + unit + (unit = 0 AND NOT is_final)::int * number) %% cardinality(%(keys)s::text[]) + 1]
    FROM seats, generate_series(0, jsonb_array_length(spans) - 1) unit;
    INSERT INTO annotator_summary (item_id, part, state, basis, drafted, statements, text, source, failure)
    SELECT id, 'b', 'draft', '[]', '[]', '[]', 'A draft.', '', '' FROM new WHERE is_final;
    INSERT INTO annotator_event (project_id, actor_id, verb, target, item_id, details)
    SELECT %(project)s, rater, verb, 'annotation:' || id, CASE WHEN verb <> 'posts.viewed' THEN item END, '{}'
    FROM seats, unnest(ARRAY['posts.viewed', 'annotation.submitted']) verb
"""


def furnish_home(raters):
    """Run inside the home. Return each page's address, and what signs people in."""
    from django.test.utils import setup_test_environment

    from annotator.actions.accounts.tokens import create_token
    from annotator.models import Project, Role
    from tests.cast import Person
    from tests.web.tour import furnish

    setup_test_environment()
    ada, jia, jon, sara = map(
        Person,
        ["Ada", "Jia", "Jon", "Sara"],
        [Role.ADMIN, Role.JUNIOR, Role.JUNIOR, Role.SENIOR],
        strict=False,
    )
    study = ada.opens_study(jia, jon, sara)
    urls = furnish(study, ada, jia, jon, sara)
    study.jobs.filter(state="queued").update(state="cancelled")
    Project.objects.update(daily_cap=100_000)
    team = [Person(f"Rater{number}", Role.JUNIOR) for number in range(raters)]
    for person in team:
        study.project.memberships.create(user=person.user, role=person.role)
    return {
        "urls": urls,
        "token": create_token(ada.user, name="benchmark", scope="write", days=1),
        "admin": ada.client.cookies["pathways"].value,
        "raters": [person.client.cookies["pathways"].value for person in team],
    }


def grow(data, size):
    from django.db import connection, transaction

    from annotator.models import Study, User
    from annotator.models.privacy.encryption import encrypt
    from inference.sentences import sentence_spans

    study, texts = Study.objects.get(), [post["text"] for post in made_up_posts(Path(data), 5003)]
    values = {
        "project": study.project_id,
        "study": study.pk,
        "scheme": study.scheme_id,
        "raters": list(
            User.objects.filter(name__startswith="Rater")
            .order_by("pk")
            .values_list("pk", flat=True)[:10]
        ),
        "keys": [key for key in study.tree.keys if "." in key],
        "kinds": len(texts),
        "last": size - 1,
    }
    with connection.cursor() as cursor:
        with transaction.atomic():
            cursor.execute(
                "CREATE TEMPORARY TABLE sample (kind int, text text, original bytea, spans jsonb) ON COMMIT DROP"
            )
            with cursor.copy("COPY sample FROM STDIN") as copy:
                for kind, text in enumerate(texts):
                    copy.write_row((kind, text, encrypt(text), json.dumps(sentence_spans(text))))
            cursor.execute(_GROW, values)
        # Rows that commands add get ids above those of any growth.
        for table in ("author", "post", "item", "assignment", "annotation"):
            cursor.execute(
                f"SELECT setval('annotator_{table}_id_seq', %s)", [100_000_000 + 10 * size]
            )
        cursor.execute("UPDATE django_session SET expire_date = now() + interval '1 day'")
        cursor.execute("VACUUM ANALYZE")
    return {}
