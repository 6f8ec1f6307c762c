import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

# The audit trail knows who made each link. Those of people who are no longer admins end here.
LINKS_AND_REMOVALS = """
    SET CONSTRAINTS ALL IMMEDIATE;
    UPDATE annotator_invitation link SET created_by_id = event.actor_id FROM annotator_event event
    WHERE event.project_id = link.project_id AND event.verb = 'invitation.created'
        AND event.target = 'invitation:' || link.id;
    DELETE FROM annotator_invitation link WHERE created_by_id IS NOT NULL AND NOT EXISTS (
        SELECT FROM annotator_membership member JOIN annotator_user account ON account.id = user_id
        WHERE member.project_id = link.project_id AND user_id = link.created_by_id
            AND role = 'admin' AND member.is_active AND account.is_active);
    UPDATE annotator_membership SET removed_at = now() WHERE NOT is_active;
"""


class Migration(migrations.Migration):
    dependencies = [("annotator", "0004_privacy")]

    operations = [
        migrations.AddField(
            "endpoint", "concurrency", models.PositiveSmallIntegerField(default=16)
        ),
        migrations.AddField(
            "endpoint", "timeout_seconds", models.PositiveIntegerField(default=120)
        ),
        migrations.AddField(
            "endpoint", "thinking_tokens", models.PositiveIntegerField(default=8000)
        ),
        migrations.AddField("endpoint", "parameters", models.JSONField(default=dict)),
        migrations.AddField("endpoint", "quirks", models.JSONField(default=list)),
        migrations.AddField("endpoint", "trouble", models.CharField(blank=True, max_length=20)),
        migrations.AddField("membership", "removed_at", models.DateTimeField(null=True)),
        migrations.AddField(
            "invitation",
            "created_by",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="invitations",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.RunSQL(LINKS_AND_REMOVALS, migrations.RunSQL.noop),
    ]
