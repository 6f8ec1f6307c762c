from importlib import import_module

from django.db import connection

from annotator.actions.triage.flags import escalate
from annotator.models import Assignment, Flag, Post
from annotator.models.triage import FlagEntry, ProjectScreen
from tests.cast import work_off
from tests.triage_posts import CALM, PLAN, WISH

# Version 1 flagged the calm post, passed over the wish, and kept only a flag's last note.
AS_VERSION_1_LEFT_IT = """
    SET CONSTRAINTS ALL IMMEDIATE;
    ALTER TABLE annotator_flag ADD note text DEFAULT '';
    ALTER TABLE annotator_project ADD IF NOT EXISTS recall_target float;
    DELETE FROM annotator_flagentry;
    UPDATE annotator_flag SET note = 'The last note.', shows_risk = NULL WHERE rating <> '';
    UPDATE annotator_flag SET post_id = %(calm)s, reasons = '["model"]' WHERE post_id = %(wish)s;
    UPDATE annotator_post SET risk = 0.001, is_flagged = id <> %(wish)s;
    UPDATE annotator_assignment SET is_sensitive = false;
    UPDATE annotator_project SET recall_target = 0.98;
    SET CONSTRAINTS ALL DEFERRED
"""


def test_version_1s_posts_are_screened_again_and_seniors_work_is_kept(study, ada, jia, sara):
    wish, calm, rated = (item.post for item in ada.adds_posts(study, WISH, CALM, PLAN))
    sara.posts("flag", study, rated.pk, close="", rating="high", outcome="referred", note="First.")
    escalate(rated, actor=jia.user)
    sara.posts("flag", study, rated.pk, close="", rating="low", outcome="watching", note="Last.")
    upgrade = import_module("annotator.migrations.0003_triage")
    with connection.cursor() as cursor:
        cursor.execute(AS_VERSION_1_LEFT_IT, {"wish": wish.pk, "calm": calm.pk})
        for statement in (upgrade.HISTORY, upgrade.FLAGS, upgrade.SETTINGS, upgrade.SCORES):
            cursor.execute(statement)
    assert not Post.objects.exclude(risk=None) and not Assignment.objects.filter(is_sensitive=False)
    assert ProjectScreen.of(study.project_id).sensitivity == "high"

    work_off(models=True)
    flags = Flag.objects.order_by("pk").values_list("pk", "state", "rating", "shows_risk")
    assert list(flags) == [(wish.pk, "open", "", None), (rated.pk, "closed", "low", None)]
    history = FlagEntry.objects.filter(flag=rated.pk)
    assert list(history.values_list("step", "actor__name", "rating", "note")) == [
        ("raised", None, "", ""),
        ("closed", "Sara", "high", ""),
        ("escalated", "Jia", "", ""),
        ("closed", "Sara", "low", "The last note."),
    ]
