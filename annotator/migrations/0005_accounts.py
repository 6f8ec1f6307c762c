from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("annotator", "0004_privacy")]

    operations = []
