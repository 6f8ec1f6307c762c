import django.db.models.deletion
from django.db import migrations, models

# Imported posts had no drafts, and reopening a post left its signatures out of date for good.
# Studies whose drafts take a model's time, or cost money, are not set to work unasked.
LOOK_AGAIN = """
    UPDATE annotator_item item SET needs_summary = true FROM annotator_study study
    WHERE study.id = item.study_id AND item.state = 'final' AND (
        EXISTS (SELECT FROM annotator_summary WHERE item_id = item.id AND state = 'stale')
        OR study.summariser = 'extractive'
           AND NOT EXISTS (SELECT FROM annotator_summary WHERE item_id = item.id));
    SET CONSTRAINTS ALL IMMEDIATE
"""


class Migration(migrations.Migration):
    dependencies = [("annotator", "0007_learning")]

    operations = [
        migrations.RemoveConstraint(model_name="summary", name="one_per_part"),
        migrations.AddField(
            model_name="summary",
            name="chain",
            field=models.PositiveSmallIntegerField(db_default=0, default=0),
        ),
        migrations.AlterField(
            model_name="summary",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="summaries",
                to="annotator.item",
            ),
        ),
        migrations.AlterField(
            model_name="summary",
            name="state",
            field=models.CharField(
                choices=[
                    ("draft", "Draft"),
                    ("signed", "Signed"),
                    ("imported", "Imported"),
                    ("stale", "Out of date"),
                    ("failed", "Failed"),
                    ("retired", "Retired"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddConstraint(
            model_name="summary",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "retired"), _negated=True),
                fields=("item", "chain", "part"),
                name="one_per_place",
            ),
        ),
        migrations.RunSQL(LOOK_AGAIN, migrations.RunSQL.noop),
    ]
