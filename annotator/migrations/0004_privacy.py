from typing import Any

from django.db import migrations, models
from django.db.models.functions import Now


def serial() -> models.BigAutoField:
    return models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


def link(model: str, related_name: str, **options: Any) -> models.ForeignKey:
    return models.ForeignKey(
        f"annotator.{model}", models.CASCADE, related_name=related_name, **options
    )


class Migration(migrations.Migration):
    dependencies = [("annotator", "0003_triage")]

    operations = [
        migrations.CreateModel(
            "HeldItems",
            [
                (
                    "dataset",
                    models.OneToOneField(
                        "annotator.dataset",
                        models.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                    ),
                ),
                ("ranges", models.JSONField()),
            ],
        ),
        migrations.AddField(
            "erasure", "project_name", models.CharField(blank=True, max_length=100)
        ),
        migrations.AddField("erasure", "pseudonym", models.CharField(blank=True, max_length=32)),
        migrations.CreateModel(
            "EarlierMasks",
            [
                ("id", serial()),
                ("spans", models.JSONField()),
                ("post", link("post", "earlier_masks")),
            ],
        ),
        migrations.CreateModel(
            "ErasedItem",
            [
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("post_id", models.BigIntegerField(db_index=True)),
                ("erased_at", models.DateTimeField(db_default=Now())),
                ("study", link("study", "+")),
            ],
        ),
        migrations.CreateModel(
            "HandMask",
            [
                ("id", serial()),
                ("words", models.BinaryField()),
                ("author", link("author", "+", null=True)),
                ("post", link("post", "+", null=True)),
                ("project", link("project", "hand_masks")),
            ],
        ),
        migrations.CreateModel(
            "NeverMasked",
            [
                ("id", serial()),
                ("words", models.CharField(max_length=200)),
                ("is_wanted", models.BooleanField(default=True)),
                ("is_applied", models.BooleanField(default=False)),
                ("project", link("project", "never_masked", db_index=False)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "words"), name="one_per_phrase")
                ]
            },
        ),
        migrations.RunSQL(
            "UPDATE annotator_erasure SET project_name = name FROM annotator_project project WHERE project.id = project_id; SET CONSTRAINTS ALL IMMEDIATE"
        ),
    ]
