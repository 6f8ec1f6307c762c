from django.db import migrations, models
from django.db.models import Q

# Version 1 did not record which earlier posts a file held again, so it may have held any of them.
HELD = """
    UPDATE annotator_import batch SET held = CASE
        WHEN (counts ->> 'duplicates')::int > 0 OR changed_earlier_posts THEN (
            SELECT jsonb_build_array(jsonb_build_array(0, coalesce(max(last_post_id), 0)))
            FROM annotator_import earlier
            WHERE earlier.created_at <= batch.created_at OR earlier.last_post_id < batch.last_post_id)
        WHEN first_post_id IS NULL THEN '[]'
        ELSE jsonb_build_array(jsonb_build_array(first_post_id, last_post_id)) END
    WHERE state = 'stored';
    -- Its previews and lists of rejected rows could hold names and erased posts.
    UPDATE annotator_import SET has_rejected_file = false,
        findings = findings - '{posts,columns,roles,rejections,left_out}'::text[];
    SET CONSTRAINTS ALL IMMEDIATE
"""


class Migration(migrations.Migration):
    dependencies = [("annotator", "0009_findings")]

    operations = [
        migrations.AddField("post", "conversation", models.UUIDField(null=True)),
        migrations.AddField("post", "turn", models.PositiveIntegerField(null=True)),
        migrations.AddField("post", "speaker", models.TextField(default="", db_default="")),
        migrations.AddField("post", "replies_to", models.TextField(null=True)),
        migrations.RemoveIndex("post", "post_to_score"),
        migrations.RemoveIndex("post", "post_unscored"),
        migrations.AddIndex(
            "post",
            models.Index(fields=["project", "id"], condition=Q(risk=None), name="post_unscored"),
        ),
        migrations.AddIndex(
            "post",
            models.Index(
                fields=["conversation", "turn"],
                condition=Q(conversation__isnull=False),
                name="post_by_turn",
            ),
        ),
        migrations.AddIndex(
            "post",
            models.Index(
                fields=["conversation", "external_id"],
                condition=Q(replies_to__isnull=False),
                name="post_in_thread",
            ),
        ),
        migrations.CreateModel(
            "ContextSpeaker",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("speaker", models.TextField()),
                (
                    "study",
                    models.ForeignKey(
                        "annotator.study",
                        models.CASCADE,
                        db_index=False,
                        related_name="context_speakers",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=["study", "speaker"], name="one_per_speaker")
                ]
            },
        ),
        migrations.AddField("import", "held", models.JSONField(default=list)),
        migrations.RunSQL(HELD),
    ]
