import pgtrigger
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


def fill_in(apps: object, schema_editor: BaseDatabaseSchemaEditor) -> None:
    with pgtrigger.ignore("annotator.Annotation:never_edited"):
        schema_editor.execute(SEEN_UNTIL)
    schema_editor.execute(NEVER_SKIPPED)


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
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
