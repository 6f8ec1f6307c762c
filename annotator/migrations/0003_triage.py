from django.conf import settings
from django.db import migrations, models
from django.db.models.functions import Now

# Version 1 kept a flag's last outcome only, but its audit trail has the steps before that.
HISTORY = """
    WITH steps AS (
        SELECT flag.post_id, event.id, split_part(verb, '.', 2) AS step, actor_id, created_at,
               coalesce(details ->> 'rating', '') AS rating, coalesce(details ->> 'outcome', '') AS outcome,
               CASE WHEN verb = 'flag.closed' AND event.id = max(event.id) OVER (PARTITION BY flag.post_id, verb)
                    THEN flag.note ELSE '' END AS note
        FROM annotator_event event JOIN annotator_flag flag ON split_part(target, ':', 2) = flag.post_id::text
        WHERE verb IN ('post.escalated', 'flag.acknowledged', 'flag.closed'))
    INSERT INTO annotator_flagentry (flag_id, step, actor_id, created_at, rating, outcome, note, key)
    SELECT post_id, step, actor_id, created_at, rating, outcome, note, '' FROM (
        SELECT post_id, 0 AS id, 'raised' AS step, NULL AS actor_id, least(raised_at, first) AS created_at,
               '' AS rating, '' AS outcome, '' AS note
        FROM annotator_flag LEFT JOIN (
            SELECT post_id, min(created_at) AS first FROM steps GROUP BY post_id) firsts USING (post_id)
        UNION ALL TABLE steps) entries
    ORDER BY post_id, id
"""
# Flags keep their order among themselves, on today's scale, until they are screened again.
FLAGS = """
    UPDATE annotator_flag SET shows_risk = CASE WHEN rating = 'high' THEN true END,
        urgency = urgency / 10 + CASE WHEN reasons ?| ARRAY['plan', 'means', 'rater'] THEN 80
                                      WHEN reasons ? 'alarm' THEN 60 ELSE 50 END
"""
SETTINGS = """
    INSERT INTO annotator_projectscreen (project_id, sensitivity, rated_count, fit_outcome, version, rescreen_below)
    SELECT id, CASE WHEN recall_target < 0.85 THEN 'low' ELSE 'high' END, 0, '', 0, 0
    FROM annotator_project WHERE recall_target NOT BETWEEN 0.85 AND 0.96
"""
# Its scores passed over a plain wish to die, so every post counts as unscored, and is scored anew.
SCORES = """
    UPDATE annotator_post SET risk = NULL WHERE risk IS NOT NULL;
    UPDATE annotator_assignment SET is_sensitive = true
    WHERE status IN ('waiting', 'reserved', 'claimed') AND NOT is_sensitive;
    UPDATE annotator_job SET arguments = '{}' WHERE kind = 'triage.score'
"""


class Migration(migrations.Migration):
    dependencies = [("annotator", "0002_operations")]

    operations = [
        migrations.CreateModel(
            name="ProjectScreen",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=models.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotator.project",
                    ),
                ),
                (
                    "sensitivity",
                    models.CharField(
                        choices=[
                            ("low", "Fewer flags"),
                            ("standard", "Standard"),
                            ("high", "Fewer misses"),
                        ],
                        default="standard",
                        max_length=8,
                    ),
                ),
                ("adjustment", models.BinaryField(null=True)),
                ("rated_count", models.PositiveIntegerField(default=0)),
                ("fit_outcome", models.CharField(blank=True, max_length=12)),
                ("fitted_at", models.DateTimeField(null=True)),
                ("version", models.PositiveIntegerField(default=0)),
                ("rescreen_below", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.AddField(
            model_name="flag",
            name="kinds",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="flag",
            name="recency",
            field=models.CharField(blank=True, db_default="", default="", max_length=4),
        ),
        migrations.AddField(
            model_name="flag",
            name="severity",
            field=models.FloatField(db_default=0.5, default=0.5),
        ),
        migrations.AddField(
            model_name="flag",
            name="shows_risk",
            field=models.BooleanField(null=True),
        ),
        migrations.AlterField(
            model_name="flag",
            name="rating",
            field=models.CharField(
                blank=True,
                choices=[("none", "No sign of risk"), ("low", "Low risk"), ("high", "High risk")],
                max_length=4,
            ),
        ),
        migrations.CreateModel(
            name="FlagEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "step",
                    models.CharField(
                        choices=[
                            ("raised", "Flagged"),
                            ("escalated", "Escalated"),
                            ("alarm", "First alarm"),
                            ("overdue", "Not acknowledged in time"),
                            ("acknowledged", "Acknowledged"),
                            ("taken_over", "Taken over"),
                            ("closed", "Closed"),
                            ("reopened", "Reopened"),
                        ],
                        max_length=12,
                    ),
                ),
                ("created_at", models.DateTimeField(db_default=Now())),
                ("key", models.CharField(blank=True, max_length=64)),
                (
                    "rating",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("none", "No sign of risk"),
                            ("low", "Low risk"),
                            ("high", "High risk"),
                        ],
                        max_length=4,
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("no_action", "No action needed"),
                            ("watching", "Keep watching"),
                            ("referred", "Passed on, as the protocol says"),
                            ("unreachable", "No action is possible"),
                        ],
                        max_length=12,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "actor",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=models.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "flag",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="history", to="annotator.flag"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Sample",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("population", models.PositiveBigIntegerField()),
                ("created_at", models.DateTimeField(db_default=Now())),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="samples", to="annotator.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SampledPost",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "rating",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("none", "No sign of risk"),
                            ("low", "Low risk"),
                            ("high", "High risk"),
                        ],
                        max_length=4,
                    ),
                ),
                (
                    "post",
                    models.OneToOneField(
                        on_delete=models.CASCADE, related_name="draw", to="annotator.post"
                    ),
                ),
                (
                    "rated_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=models.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sample",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="draws", to="annotator.sample"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("new", models.PositiveIntegerField(default=0)),
                ("overdue", models.PositiveIntegerField(default=0)),
                ("due_at", models.DateTimeField(db_default=Now())),
                ("delivered_at", models.DateTimeField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("cause", models.CharField(blank=True, max_length=12)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=models.CASCADE,
                        related_name="deliveries",
                        to="annotator.project",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=models.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("project", "user"), name="one_per_recipient", nulls_distinct=False
                    )
                ],
            },
        ),
        migrations.RunSQL(["SET CONSTRAINTS ALL IMMEDIATE", HISTORY, FLAGS, SETTINGS, SCORES]),
        migrations.RemoveField("flag", "note"),
    ]
