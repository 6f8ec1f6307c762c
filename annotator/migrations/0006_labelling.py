import pgtrigger
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# An older answer on a timeline covers the messages that had been imported when it was given.
SEEN_UNTIL = """
    UPDATE annotator_annotation answer SET seen_until = (
        SELECT max(message.id) FROM annotator_post message
        WHERE message.author_id = own.author_id AND NOT EXISTS (
            SELECT FROM annotator_import batch
            WHERE batch.created_at > answer.created_at
              AND message.id BETWEEN batch.first_post_id AND batch.last_post_id))
    FROM annotator_item item JOIN annotator_post own ON own.id = item.post_id
         JOIN annotator_study study ON study.id = item.study_id
    WHERE item.id = answer.item_id AND study.is_timeline
"""
NEVER_SKIPPED = """
    UPDATE annotator_item item SET dispute = 'unfilled'
    WHERE dispute = 'skipped' AND NOT EXISTS (
        SELECT FROM annotator_assignment WHERE item_id = item.id AND status = 'skipped')
"""
LANGUAGES = """
    UPDATE annotator_assignment SET language = post.language
    FROM annotator_item item JOIN annotator_post post ON post.id = item.post_id
    WHERE item.id = item_id AND status IN ('waiting', 'reserved', 'claimed')
"""


def fill_in(apps: object, schema_editor: BaseDatabaseSchemaEditor) -> None:
    with pgtrigger.ignore("annotator.Annotation:never_edited"):
        schema_editor.execute(SEEN_UNTIL)
    schema_editor.execute(NEVER_SKIPPED)
    schema_editor.execute(LANGUAGES)


class Migration(migrations.Migration):
    dependencies = [("annotator", "0005_accounts")]

    operations = [
        migrations.AddField("annotation", "seen_until", models.BigIntegerField(null=True)),
        migrations.AddField(
            "assignment",
            "served",
            models.CharField(blank=True, db_default="", default="", max_length=30),
        ),
        migrations.AddField("question", "proposed", models.JSONField(null=True)),
        migrations.AlterField("qualification", "score", models.FloatField(null=True)),
        migrations.AlterField(
            "item",
            "state",
            models.CharField(
                choices=[
                    ("screening", "Being prepared"),
                    ("open", "Being labelled"),
                    ("disputed", "Waiting for a senior"),
                    ("final", "Final"),
                    ("set_aside", "Set aside"),
                    ("context", "Context only"),
                ],
                db_default="screening",
                default="screening",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            "item",
            "dispute",
            models.CharField(
                blank=True,
                choices=[
                    ("parent", "Different label"),
                    ("subtype", "Different subtype"),
                    ("onset", "Different first message"),
                    ("skipped", "Skipped by raters"),
                    ("reopened", "Reopened"),
                    ("unfilled", "No rater left"),
                    ("breaks", "Sentence breaks changed"),
                    ("news", "New flagged messages"),
                    ("chains", "Different chains"),
                ],
                db_default="",
                default="",
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            "assignment",
            models.Index(
                condition=models.Q(("seat_count__gt", 0), ("status", "waiting")),
                fields=["study", "item"],
                name="seat_to_fill",
            ),
        ),
        migrations.AddField("annotation", "chains", models.JSONField(null=True)),
        migrations.AddField("prediction", "chains", models.JSONField(null=True)),
        migrations.AddField(
            "assignment",
            "language",
            models.CharField(blank=True, db_default="", default="", max_length=2),
        ),
        migrations.AddIndex(
            "prediction",
            models.Index(
                condition=models.Q(("failure", ""), _negated=True),
                fields=["item"],
                name="prediction_failed",
            ),
        ),
        migrations.AddIndex(
            "assignment",
            models.Index(
                condition=models.Q(("status", "waiting")),
                fields=["study", "language", "-number", "-priority", "item"],
                name="seat_queue_by_language",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="assignment",
            trigger=pgtrigger.compiler.Trigger(
                name="note_language",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (NEW.\"status\" IN ('waiting', 'reserved', 'claimed'))",
                    func="SELECT language INTO NEW.language FROM annotator_post WHERE id = (SELECT post_id FROM annotator_item WHERE id = NEW.item_id); RETURN NEW;",
                    hash="9c714642b800c8fc5c3595290f04d417044cbe4e",
                    operation="INSERT",
                    pgid="pgtrigger_note_language_ab93f",
                    table="annotator_assignment",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.RunSQL("SET CONSTRAINTS ALL IMMEDIATE"),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
