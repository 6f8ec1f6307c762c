import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotator", "0008_pathways")]

    operations = [
        migrations.CreateModel(
            name="ModelLabels",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotator.item",
                    ),
                ),
                ("keys", models.JSONField()),
            ],
        ),
        migrations.RemoveField(
            model_name="project",
            name="recall_target",
        ),
        migrations.AddField(
            model_name="study",
            name="records_chains",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.CreateModel(
            name="Analysis",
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
                            ("agreement", "Agreement"),
                            ("findings", "Findings"),
                            ("estimate", "Estimate"),
                            ("csv", "Csv"),
                            ("xlsx", "Excel"),
                            ("sav", "Spss"),
                        ],
                        max_length=10,
                    ),
                ),
                ("figures", models.JSONField(null=True)),
                ("content", models.BinaryField(null=True)),
                ("stamp", models.TextField()),
                ("counted_at", models.DateTimeField()),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="analyses",
                        to="annotator.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("random", "At random"),
                            ("stratified", "At random, equally from each group"),
                            ("search", "From a search"),
                            ("declared", "Imported as a random sample"),
                        ],
                        max_length=10,
                    ),
                ),
                ("stratum", models.TextField(blank=True)),
                ("drawn_until", models.BigIntegerField(null=True)),
                ("double_share", models.FloatField(null=True)),
                ("due_on", models.DateField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("items", models.ManyToManyField(related_name="batches", to="annotator.item")),
                ("raters", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="annotator.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UnreadLanguage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=[("zh", "中文"), ("en", "English"), ("es", "Español")], max_length=2
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="unread_languages",
                        to="annotator.membership",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Variable",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="variables",
                        to="annotator.project",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.DeleteModel(
            name="AgreementCount",
        ),
        migrations.AddConstraint(
            model_name="analysis",
            constraint=models.UniqueConstraint(
                fields=("study", "kind"), name="one_analysis_per_kind"
            ),
        ),
        migrations.AddConstraint(
            model_name="unreadlanguage",
            constraint=models.UniqueConstraint(
                fields=("member", "language"), name="one_per_unread_language"
            ),
        ),
        migrations.AddConstraint(
            model_name="variable",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_per_column"),
        ),
    ]
