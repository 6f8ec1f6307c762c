from django.apps.registry import Apps
from django.db import migrations, models

# Version 1 stored the path of a job's function.
NAMES = {
    "prompt_lab.compare_strategies": "llm.compare_strategies",
    "prompt_lab.compare_summarisers": "llm.compare_summarisers",
    "agreement.recount": "findings.recount",
    "summarising.summarise": "pathways.summarise",
    "summarising.check": "pathways.check",
    "exporting.export": "datasets.export",
    "exporting.compare_datasets": "datasets.compare",
    "training.job.train": "learning.train",
    "training.reviews.compare_models": "learning.compare",
    "training.reviews.find_suspects": "learning.find_suspects",
    "training.transfer.adopt": "learning.import_folder",
    "training.transfer.adopt_upload": "learning.import_model",
    "suggesting.suggest": "learning.suggest",
    "erasing.finish_redactions": "privacy.finish_redactions",
    "importing.files.run_upload": "posts.import",
    "screening.screen": "posts.screen",
    "risk.score_backlog": "triage.score",
    "notifying.send_notices": "triage.notify",
}


def name_jobs(apps: Apps, schema_editor: object) -> None:
    for path, name in NAMES.items():
        apps.get_model("annotator", "Job").objects.filter(kind=path).update(kind=name)


class Migration(migrations.Migration):
    dependencies = [("annotator", "0001_initial")]

    operations = [
        migrations.AddField("job", "is_foreground", models.BooleanField(default=False)),
        migrations.AlterField(
            "job",
            "queue",
            models.CharField(
                max_length=10,
                choices=[
                    (name, name.title())
                    for name in ("default", "screening", "models", "llm", "training")
                ],
            ),
        ),
        migrations.RunPython(name_jobs),
    ]
