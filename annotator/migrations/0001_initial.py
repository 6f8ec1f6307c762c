import uuid

import django.db.models.deletion
import django.db.models.functions.datetime
import django.db.models.functions.text
import django.utils.timezone
import pgtrigger.compiler
import pgtrigger.migrations
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "email",
                    models.EmailField(max_length=254, unique=True, verbose_name="E-mail address"),
                ),
                ("name", models.CharField(max_length=100, verbose_name="Your name")),
                (
                    "language",
                    models.CharField(
                        choices=[("en", "English"), ("zh-hans", "简体中文"), ("es", "Español")],
                        default="en",
                        max_length=10,
                        verbose_name="Language",
                    ),
                ),
                (
                    "theme",
                    models.CharField(
                        choices=[
                            ("auto", "Same as my device"),
                            ("light", "Light"),
                            ("dark", "Dark"),
                        ],
                        default="auto",
                        max_length=5,
                        verbose_name="Colours",
                    ),
                ),
                ("is_active", models.BooleanField(default=True)),
                ("is_owner", models.BooleanField(default=False)),
                ("deactivations", models.PositiveIntegerField(default=0)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("is_timeline", models.BooleanField(default=False)),
                ("raters_per_item", models.PositiveSmallIntegerField(default=2)),
                ("shows_suggestions", models.BooleanField(default=True)),
                ("holdback_share", models.FloatField(default=0)),
                ("llm_strategy", models.CharField(blank=True, max_length=30)),
                (
                    "summariser",
                    models.CharField(
                        choices=[
                            ("extractive", "Key sentences, quoted word for word"),
                            ("local", "The summary model in use"),
                            ("llm", "The project’s language model"),
                        ],
                        default="extractive",
                        max_length=10,
                    ),
                ),
                ("orders_queue", models.BooleanField(default=False)),
                ("retrain_after", models.PositiveIntegerField(default=0)),
                ("requires_pass", models.BooleanField(default=False)),
                ("pass_mark", models.FloatField(default=0.7)),
                ("gold_share", models.FloatField(default=0.05)),
                (
                    "suggestion_problem",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("no_encoder", "No Encoder"),
                            ("no_model", "No Model"),
                            ("failed", "Failed"),
                        ],
                        max_length=12,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Author",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("pseudonym", models.CharField(max_length=32)),
                ("handle", models.BinaryField()),
                (
                    "split",
                    models.CharField(
                        choices=[
                            ("train", "Training"),
                            ("validation", "Validation"),
                            ("test", "Test"),
                        ],
                        max_length=10,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Backup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("size", models.BigIntegerField()),
                ("created_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="CachedReply",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("request_digest", models.UUIDField()),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.BinaryField()),
                ("vector", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=100)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("is_live", models.BooleanField(default=False)),
                ("protocol", models.TextField(blank=True)),
                ("recall_target", models.FloatField(default=0.95)),
                ("deadline_minutes", models.PositiveIntegerField(default=60)),
                ("daily_cap", models.PositiveIntegerField(default=100)),
                ("break_minutes", models.PositiveIntegerField(default=45)),
                ("webhook_url", models.URLField(blank=True, max_length=500)),
                ("webhook_secret", models.BinaryField(null=True)),
                ("requires_second_factor", models.BooleanField(default=False)),
                ("retention_days", models.PositiveIntegerField(default=0)),
                ("redactions", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("project_id", models.UUIDField(db_index=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("post", "One post"),
                            ("author", "An author"),
                            ("project", "The whole project"),
                            ("retention", "Posts past the retention period"),
                        ],
                        max_length=10,
                    ),
                ),
                ("removed", models.JSONField(default=dict)),
                ("downloads", models.JSONField(default=list)),
                ("backups", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("project_id", models.UUIDField(null=True)),
                ("verb", models.CharField(max_length=60)),
                ("target", models.CharField(max_length=100)),
                ("item_id", models.BigIntegerField(null=True)),
                ("details", models.JSONField(default=dict)),
                (
                    "created_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ExportFile",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("format", models.CharField(max_length=20)),
                ("with_raters", models.BooleanField()),
                ("suffix", models.CharField(max_length=10)),
                ("size", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.TextField(blank=True)),
                ("fingerprint", models.UUIDField()),
                ("text_digest", models.UUIDField()),
                ("original", models.BinaryField()),
                ("text", models.TextField(blank=True)),
                ("language", models.CharField(blank=True, max_length=2)),
                (
                    "split",
                    models.CharField(
                        choices=[
                            ("train", "Training"),
                            ("validation", "Validation"),
                            ("test", "Test"),
                        ],
                        max_length=10,
                    ),
                ),
                ("written_at", models.DateTimeField(null=True)),
                ("extra", models.JSONField(default=dict)),
                ("original_extra", models.BinaryField(null=True)),
                ("risk", models.FloatField(null=True)),
                ("is_flagged", models.BooleanField(db_default=False, default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("screening", "Being prepared"),
                            ("open", "Being labelled"),
                            ("disputed", "Waiting for a senior"),
                            ("final", "Final"),
                            ("set_aside", "Set aside"),
                        ],
                        db_default="screening",
                        default="screening",
                        max_length=10,
                    ),
                ),
                ("spans", models.JSONField(db_default=[], default=list)),
                ("priority", models.IntegerField(db_default=0, default=0)),
                ("round", models.PositiveSmallIntegerField(db_default=1, default=1)),
                (
                    "dispute",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("parent", "Different label"),
                            ("subtype", "Different subtype"),
                            ("onset", "Different first message"),
                            ("skipped", "Skipped by raters"),
                            ("reopened", "Reopened"),
                        ],
                        db_default="",
                        default="",
                        max_length=10,
                    ),
                ),
                ("final_at", models.DateTimeField(null=True)),
                ("needs_summary", models.BooleanField(db_default=False, default=False)),
                ("is_urgent", models.BooleanField(db_default=False, default=False)),
                ("has_news", models.BooleanField(db_default=False, default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("file_name", models.CharField(max_length=255)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Not imported yet"),
                            ("stored", "Imported"),
                            ("undone", "Undone"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("options", models.JSONField(default=dict)),
                ("findings", models.JSONField(default=dict)),
                ("counts", models.JSONField(default=dict)),
                ("first_post_id", models.BigIntegerField(null=True)),
                ("last_post_id", models.BigIntegerField(null=True)),
                ("has_rejected_file", models.BooleanField(default=False)),
                ("changed_earlier_posts", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Installation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key_check", models.CharField(max_length=32)),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("junior", "Junior"), ("senior", "Senior"), ("admin", "Admin")],
                        max_length=10,
                    ),
                ),
                ("token_digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=100)),
                ("title_message", models.CharField(max_length=200)),
                (
                    "queue",
                    models.CharField(
                        choices=[
                            ("default", "Default"),
                            ("screening", "Screening"),
                            ("models", "Models"),
                            ("training", "Training"),
                        ],
                        max_length=10,
                    ),
                ),
                ("arguments", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("attempt", models.PositiveSmallIntegerField(default=0)),
                ("done", models.BigIntegerField(default=0)),
                ("total", models.BigIntegerField(default=0)),
                ("details", models.JSONField(default=dict)),
                ("result", models.JSONField(null=True)),
                ("error", models.JSONField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("sent_at", models.DateTimeField(null=True)),
                ("is_unsent", models.BooleanField(default=False)),
                ("started_at", models.DateTimeField(null=True)),
                ("heartbeat_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("unit", models.PositiveSmallIntegerField()),
                ("key", models.CharField(max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("junior", "Junior"), ("senior", "Senior"), ("admin", "Admin")],
                        max_length=10,
                    ),
                ),
                ("is_active", models.BooleanField(default=True)),
                ("takes_flagged", models.BooleanField(default=True)),
                ("flagged_on", models.DateField(null=True)),
                ("flagged_count", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Prompt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("strategy", models.CharField(max_length=30)),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Qualification",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attempt", models.PositiveSmallIntegerField()),
                ("score", models.FloatField()),
                ("has_passed", models.BooleanField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("question", "Question"), ("break", "Wrong sentence break")],
                        max_length=10,
                    ),
                ),
                ("span", models.JSONField()),
                ("text", models.TextField(blank=True)),
                ("answer", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Quotation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Scheme",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=60)),
                ("version", models.PositiveIntegerField(default=1)),
                ("document", models.JSONField()),
                ("note", models.TextField(blank=True)),
                ("successors", models.JSONField(default=dict)),
                ("published_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Summary",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("part", models.CharField(blank=True, max_length=60)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("signed", "Signed"),
                            ("imported", "Imported"),
                            ("stale", "Out of date"),
                            ("failed", "Failed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("basis", models.JSONField(default=list)),
                ("text", models.TextField(blank=True)),
                ("drafted", models.JSONField(default=list)),
                ("statements", models.JSONField(null=True)),
                ("source", models.CharField(blank=True, max_length=60)),
                ("failure", models.CharField(blank=True, max_length=30)),
                ("revision", models.PositiveIntegerField(db_default=1, default=1)),
                ("signed_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Suspect",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("final_id", models.BigIntegerField()),
                ("unit", models.PositiveSmallIntegerField()),
                ("doubted", models.JSONField()),
                ("proposed", models.JSONField()),
                ("confidence", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "scope",
                    models.CharField(
                        choices=[("read", "Read only"), ("write", "Read and write")], max_length=5
                    ),
                ),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=36)),
            ],
        ),
        migrations.CreateModel(
            name="TrainedModel",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("number", models.PositiveIntegerField()),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("labels", "Labels"),
                            ("summaries", "Summaries"),
                            ("serving", "Serving"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "recipe",
                    models.CharField(
                        choices=[
                            ("quick", "Quick: seconds, for every few dozen corrections"),
                            ("best", "Best: up to half an hour on a laptop"),
                            ("paper", "Paper: the published baseline, hours on a laptop"),
                            ("lsan", "LSAN: the published attention network"),
                            ("summary", "Summary: a summariser that learns from signed summaries"),
                            ("lora", "LoRA: a local chat model that learns to label"),
                        ],
                        max_length=10,
                    ),
                ),
                ("record", models.JSONField(default=dict)),
                ("test", models.JSONField(null=True)),
                ("saw_erased_posts", models.BooleanField(default=False)),
                ("is_in_use", models.BooleanField(default=False)),
                ("promoted_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("queue", models.CharField(max_length=10)),
                ("machine", models.CharField(max_length=100)),
                ("free_bytes", models.BigIntegerField(default=0)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="AgreementCount",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="agreement",
                        serialize=False,
                        to="annotator.study",
                    ),
                ),
                ("figures", models.JSONField()),
                ("stamp", models.CharField(max_length=60)),
                ("counted_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("reserved", "Reserved"),
                            ("claimed", "Claimed"),
                            ("submitted", "Submitted"),
                            ("skipped", "Skipped"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        db_default="waiting",
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("work", "Work"),
                            ("practice", "Practice"),
                            ("qualifying", "Qualifying"),
                            ("gold", "Gold"),
                        ],
                        db_default="work",
                        default="work",
                        max_length=12,
                    ),
                ),
                ("round", models.PositiveSmallIntegerField(db_default=1, default=1)),
                ("number", models.PositiveSmallIntegerField(db_default=1, default=1)),
                ("seat_count", models.PositiveSmallIntegerField(db_default=0, default=0)),
                ("follows_rater", models.BigIntegerField(db_default=0, default=0)),
                ("priority", models.IntegerField(db_default=0, default=0)),
                ("lease_until", models.DateTimeField(null=True)),
                ("is_held_back", models.BooleanField(db_default=False, default=False)),
                ("shown", models.JSONField(null=True)),
                ("draft", models.JSONField(null=True)),
                (
                    "draft_stamp",
                    models.CharField(blank=True, db_default="", default="", max_length=60),
                ),
                ("revision", models.PositiveIntegerField(db_default=0, default=0)),
                (
                    "skip_reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("distressing", "I would rather not read this one"),
                            ("language", "I cannot read the language"),
                            ("not_a_post", "Advertising, or nothing to label"),
                            ("known_author", "I may know the author"),
                            ("other", "Another reason"),
                        ],
                        db_default="",
                        default="",
                        max_length=15,
                    ),
                ),
                ("finished_at", models.DateTimeField(null=True)),
                ("score", models.FloatField(null=True)),
                ("is_overruled", models.BooleanField(db_default=False, default=False)),
                ("is_sensitive", models.BooleanField(db_default=False, default=False)),
                (
                    "rater",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="annotator.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Annotation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("rating", "Rating"),
                            ("adjudication", "Adjudication"),
                            ("imported", "Imported"),
                        ],
                        default="rating",
                        max_length=12,
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=1)),
                ("spans", models.JSONField()),
                ("unsure", models.JSONField(default=list)),
                ("note", models.TextField(blank=True)),
                ("seconds", models.FloatField(null=True)),
                ("onset", models.BigIntegerField(null=True)),
                (
                    "created_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="annotations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "assignment",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="annotations",
                        to="annotator.assignment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CalibrationRound",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rounds",
                        to="annotator.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Dataset",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64)),
                ("is_final_only", models.BooleanField()),
                ("has_open_answers", models.BooleanField(default=False)),
                ("counts", models.JSONField()),
                ("redactions", models.PositiveIntegerField(default=0)),
                ("reissued_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="datasets",
                        to="annotator.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="endpoint",
                        serialize=False,
                        to="annotator.project",
                    ),
                ),
                ("base_url", models.URLField(max_length=500)),
                ("model", models.CharField(max_length=200)),
                ("key", models.BinaryField(null=True)),
                ("requests_per_minute", models.PositiveIntegerField(default=1000)),
                ("price_in", models.FloatField(default=0)),
                ("price_out", models.FloatField(default=0)),
                ("token_budget", models.BigIntegerField(default=1000000)),
                ("tokens_used", models.BigIntegerField(default=0)),
                ("next_call_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="study",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="studies",
                to="annotator.project",
            ),
        ),
        migrations.AddConstraint(
            model_name="project",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("name"), name="one_project_per_name"
            ),
        ),
        migrations.AddField(
            model_name="embedding",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="embeddings",
                to="annotator.project",
            ),
        ),
        migrations.AddField(
            model_name="cachedreply",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="replies",
                to="annotator.project",
            ),
        ),
        migrations.AddField(
            model_name="author",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="authors",
                to="annotator.project",
            ),
        ),
        migrations.AddField(
            model_name="erasure",
            name="created_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="actor",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="exportfile",
            name="dataset",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="files",
                to="annotator.dataset",
            ),
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                (
                    "post",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="flag",
                        serialize=False,
                        to="annotator.post",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Waiting"),
                            ("acknowledged", "Acknowledged"),
                            ("closed", "Closed"),
                        ],
                        default="open",
                        max_length=12,
                    ),
                ),
                ("reasons", models.JSONField(default=list)),
                ("sentences", models.JSONField(default=list)),
                ("urgency", models.FloatField()),
                (
                    "raised_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                ("is_overdue", models.BooleanField(default=False)),
                ("needs_notice", models.BooleanField(default=True)),
                ("handled_at", models.DateTimeField(null=True)),
                (
                    "rating",
                    models.CharField(
                        blank=True,
                        choices=[("low", "Low risk"), ("high", "High risk")],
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
            ],
        ),
        migrations.AddField(
            model_name="post",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="posts",
                to="annotator.author",
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="posts",
                to="annotator.project",
            ),
        ),
        migrations.CreateModel(
            name="Gold",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="gold",
                        serialize=False,
                        to="annotator.item",
                    ),
                ),
                (
                    "use",
                    models.CharField(
                        choices=[
                            ("practice", "Practice, with feedback"),
                            ("qualifying", "Qualifying round"),
                            ("gold", "Mixed into normal work"),
                        ],
                        max_length=12,
                    ),
                ),
                ("explanation", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="prediction",
                        serialize=False,
                        to="annotator.item",
                    ),
                ),
                ("source", models.CharField(max_length=60)),
                ("spans", models.JSONField()),
                ("suggestions", models.JSONField()),
                ("scores", models.JSONField(default=list)),
                ("reasons", models.JSONField(default=list)),
                ("failure", models.CharField(blank=True, max_length=30)),
                ("curve", models.JSONField(default=list)),
                ("alarm", models.BigIntegerField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="item",
            name="final",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="final_of",
                to="annotator.annotation",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="post",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="items",
                to="annotator.post",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="items",
                to="annotator.study",
            ),
        ),
        migrations.AddField(
            model_name="calibrationround",
            name="items",
            field=models.ManyToManyField(related_name="+", to="annotator.item"),
        ),
        migrations.AddField(
            model_name="assignment",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assignments",
                to="annotator.item",
            ),
        ),
        migrations.AddField(
            model_name="annotation",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="annotations",
                to="annotator.item",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="created_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="imports",
                to="annotator.study",
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="project",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="invitations",
                to="annotator.project",
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="created_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="jobs",
                to="annotator.study",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="job",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotator.job",
            ),
        ),
        migrations.AddField(
            model_name="mark",
            name="annotation",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="marks",
                to="annotator.annotation",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memberships",
                to="annotator.project",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memberships",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="prompt",
            name="created_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="prompt",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="prompts",
                to="annotator.study",
            ),
        ),
        migrations.AddField(
            model_name="qualification",
            name="rater",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="qualifications",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="qualification",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="qualifications",
                to="annotator.study",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="answered_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="asker",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="questions",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="annotator.item",
            ),
        ),
        migrations.AddField(
            model_name="quotation",
            name="post",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="quotations",
                to="annotator.post",
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="scheme",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="annotator.scheme",
            ),
        ),
        migrations.AddField(
            model_name="scheme",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="schemes",
                to="annotator.project",
            ),
        ),
        migrations.AddField(
            model_name="dataset",
            name="scheme",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="annotator.scheme",
            ),
        ),
        migrations.AddField(
            model_name="annotation",
            name="scheme",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="annotator.scheme",
            ),
        ),
        migrations.AddField(
            model_name="summary",
            name="item",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="summaries",
                to="annotator.item",
            ),
        ),
        migrations.AddField(
            model_name="summary",
            name="signed_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="suspect",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="suspects",
                to="annotator.item",
            ),
        ),
        migrations.AddField(
            model_name="token",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="tokens",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="tombstone",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="tombstones",
                to="annotator.project",
            ),
        ),
        migrations.AddField(
            model_name="trainedmodel",
            name="created_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="trainedmodel",
            name="dataset",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, to="annotator.dataset"
            ),
        ),
        migrations.AddField(
            model_name="trainedmodel",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="trained_models",
                to="annotator.study",
            ),
        ),
        migrations.AddConstraint(
            model_name="worker",
            constraint=models.UniqueConstraint(fields=("queue", "machine"), name="one_per_machine"),
        ),
        migrations.AddField(
            model_name="endpoint",
            name="allowed_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="embedding",
            constraint=models.UniqueConstraint(fields=("project", "digest"), name="one_per_text"),
        ),
        migrations.AddConstraint(
            model_name="cachedreply",
            constraint=models.UniqueConstraint(
                fields=("project", "request_digest"), name="one_per_request"
            ),
        ),
        migrations.AddConstraint(
            model_name="author",
            constraint=models.UniqueConstraint(
                fields=("project", "pseudonym"), name="one_per_pseudonym"
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["project_id", "-id"], name="event_by_project"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["project_id", "verb", "-id"], name="event_by_verb"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("item_id__isnull", False)),
                fields=["item_id"],
                name="event_by_item",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="event",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update or delete rows from % table', TG_TABLE_NAME;",
                    hash="e660396876f01a3c3a28be00af8bfc6e0e4b921e",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_append_only_56cf7",
                    table="annotator_event",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="exportfile",
            constraint=models.UniqueConstraint(
                fields=("dataset", "format", "with_raters"), name="one_per_format"
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="flags",
                to="annotator.author",
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="handled_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="flags",
                to="annotator.project",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("risk", None)), fields=["project"], name="post_unscored"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["text_digest"], name="post_by_text"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("risk", None), models.Q(("text", ""), _negated=True)),
                fields=["project", "id"],
                name="post_to_score",
            ),
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.UniqueConstraint(
                fields=("project", "fingerprint"), name="one_per_fingerprint"
            ),
        ),
        migrations.AddField(
            model_name="gold",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="gold",
                to="annotator.study",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["study", "state", "id"], name="item_by_state"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("state", "screening"), ("has_news", True), _connector="OR"),
                fields=["study", "-is_urgent", "id"],
                name="item_to_screen",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("final_at__isnull", False)),
                fields=["study", "final_at"],
                name="item_by_final_at",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("final__isnull", False)), fields=["final"], name="item_by_final"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("needs_summary", True)),
                fields=["study"],
                name="item_to_summarise",
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("post", "study"), name="one_item_per_post"),
        ),
        migrations.AddConstraint(
            model_name="calibrationround",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="one_per_round"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("status", "waiting")),
                fields=["study", "-number", "-priority", "item"],
                name="seat_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("is_sensitive", False), ("status", "waiting")),
                fields=["study", "-number", "-priority", "item"],
                name="seat_queue_unflagged",
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("status", "claimed")),
                fields=["study", "lease_until"],
                name="seat_leases",
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("score__isnull", False)),
                fields=["study", "rater", "purpose", "finished_at"],
                name="seat_scores",
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("rater__isnull", False)),
                fields=["study", "rater", "status", "finished_at"],
                name="seat_by_rater",
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("purpose", "work"), ("rater__isnull", False)),
                fields=("item", "round", "rater"),
                name="one_seat_per_rater",
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    ("purpose", "work"),
                    models.Q(("status__in", ["skipped", "withdrawn"]), _negated=True),
                ),
                fields=("item", "round", "number"),
                name="one_rater_per_seat",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="assignment",
            trigger=pgtrigger.compiler.Trigger(
                name="note_sensitivity",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (NEW.\"status\" IN ('waiting', 'reserved', 'claimed'))",
                    func="NEW.is_sensitive := (\n    SELECT own.is_flagged OR own.risk IS NULL OR (study.is_timeline AND EXISTS (\n        SELECT FROM annotator_post WHERE author_id = own.author_id AND (is_flagged OR risk IS NULL)))\n    FROM annotator_item item JOIN annotator_post own ON own.id = item.post_id\n         JOIN annotator_study study ON study.id = item.study_id\n    WHERE item.id = NEW.item_id); RETURN NEW;",
                    hash="45780110f173b11efe8ae18966976111aeaedd28",
                    operation="INSERT",
                    pgid="pgtrigger_note_sensitivity_4863b",
                    table="annotator_assignment",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("state__in", ["queued", "running"])),
                fields=["state"],
                name="job_active",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["study", "kind", "created_at"], name="job_by_kind"),
        ),
        migrations.AddIndex(
            model_name="mark",
            index=models.Index(
                fields=["key"], name="mark_by_key", opclasses=["varchar_pattern_ops"]
            ),
        ),
        migrations.AddConstraint(
            model_name="mark",
            constraint=models.UniqueConstraint(
                fields=("annotation", "unit", "key"), name="one_per_mark"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="mark",
            trigger=pgtrigger.compiler.Trigger(
                name="never_edited",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="f207a4d4e117ed7de10cb55f350a5feb5c17e0eb",
                    operation="UPDATE",
                    pgid="pgtrigger_never_edited_2a86e",
                    table="annotator_mark",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("user", "project"), name="one_role_each"),
        ),
        migrations.AddConstraint(
            model_name="prompt",
            constraint=models.UniqueConstraint(
                fields=("study", "strategy", "version"), name="one_per_wording"
            ),
        ),
        migrations.AddConstraint(
            model_name="qualification",
            constraint=models.UniqueConstraint(
                fields=("study", "rater", "attempt"), name="one_per_attempt"
            ),
        ),
        migrations.AddConstraint(
            model_name="scheme",
            constraint=models.UniqueConstraint(
                fields=("project", "name", "version"), name="one_per_version"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="scheme",
            trigger=pgtrigger.compiler.Trigger(
                name="published_never_changes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition='WHEN (OLD."published_at" IS NOT NULL)',
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="090ea8f6b46a6c6988714874ba55700b8435bc29",
                    operation="UPDATE",
                    pgid="pgtrigger_published_never_changes_4bdae",
                    table="annotator_scheme",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="annotation",
            index=models.Index(
                condition=models.Q(("kind", "rating"), _negated=True),
                fields=["-id"],
                name="annotation_settled",
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(
                fields=("assignment", "revision"), name="one_per_revision"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="annotation",
            trigger=pgtrigger.compiler.Trigger(
                name="never_edited",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="450f5501fb1b7144b13218a52870ed639bb99540",
                    operation="UPDATE",
                    pgid="pgtrigger_never_edited_d9c9d",
                    table="annotator_annotation",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="summary",
            constraint=models.UniqueConstraint(fields=("item", "part"), name="one_per_part"),
        ),
        migrations.AddConstraint(
            model_name="tombstone",
            constraint=models.UniqueConstraint(fields=("project", "digest"), name="one_per_erased"),
        ),
        migrations.AddConstraint(
            model_name="trainedmodel",
            constraint=models.UniqueConstraint(
                fields=("study", "number"), name="one_model_per_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="trainedmodel",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_in_use", True)),
                fields=("study", "purpose"),
                name="one_model_in_use",
            ),
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(fields=["project", "state", "-urgency", "post"], name="flag_queue"),
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(
                condition=models.Q(("state", "open")),
                fields=["project", "is_overdue", "raised_at"],
                name="flag_deadlines",
            ),
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(
                condition=models.Q(("needs_notice", True)), fields=["project"], name="flag_notices"
            ),
        ),
    ]
