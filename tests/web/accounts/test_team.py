import re
from importlib import import_module

from django.db import connection
from django.test import Client

from annotator.models import Invitation, Job
from tests.cast import url


def place(person):
    return person.user.memberships.get()


def changes(ada, study, person, **wanted):
    return ada.posts("team", study, member=place(person).pk, **wanted)


def link_by(person, study, role="admin"):
    return re.search(r"/join/[\w-]+/", person.posts("team", study, role=role).text)[0]


def test_a_stale_page_restores_nobody_and_promotes_nobody(study, ada, jia, sara):
    api, seen = jia.api(), place(jia).version
    for _ in range(2):
        changes(ada, study, jia, state="removed", role="admin", version=seen)
    assert "has changed" in changes(ada, study, jia, role="senior", version=seen).text
    assert (place(jia).is_active, place(jia).role) == (False, "junior")

    seen = place(jia).version
    changes(ada, study, jia, state="restored", version=seen)
    assert jia.gets("dashboard", study).status_code == 200
    assert api.get("/api/v1/projects").status_code == 401
    changes(ada, study, jia, state="removed")
    changes(ada, study, jia, state="restored", version=seen)
    assert not place(jia).is_active

    seen = place(sara).version
    changes(ada, study, sara, role="junior", version=seen)
    changes(ada, study, sara, role="senior", version=seen)
    assert place(sara).role == "junior"


def test_links_end_with_their_makers_right_and_old_ones_let_nobody_back(study, ada, jon, sara):
    for person in (jon, sara):
        changes(ada, study, person, role="admin")
    own, demoted, old = (link_by(person, study) for person in (sara, jon, ada))
    changes(ada, study, sara, state="removed")
    changes(ada, study, jon, role="senior")

    assert sara.client.post(own).status_code == Client().get(demoted).status_code == 404
    assert "before you left" in sara.client.post(old, {"join": ""}).text
    assert not place(sara).is_active and Client().get(old).status_code == 200
    sara.client.post(link_by(ada, study, "junior"), {"join": ""})
    assert (place(sara).is_active, place(sara).role) == (True, "junior")


def test_the_upgrade_ends_the_links_of_those_who_were_removed_before_it(study, ada, sara):
    changes(ada, study, sara, role="admin")
    for person in (ada, sara):
        link_by(person, study)
    Invitation.objects.update(created_by=None)
    sara.user.memberships.update(is_active=False)
    with connection.cursor() as cursor:
        cursor.execute(import_module("annotator.migrations.0005_accounts").LINKS_AND_REMOVALS)
    assert Invitation.objects.get().created_by == ada.user and place(sara).removed_at


def test_jobs_go_by_the_role_that_one_has_now(study, ada, sara):
    def started(kind, **fields):
        return study.jobs.create(kind=kind, created_by=sara.user, state="failed", **fields)

    changes(ada, study, sara, role="admin")
    export, trial = started("datasets.export"), started("llm.compare_strategies", queue="llm")
    changes(ada, study, sara, role="senior")
    assert sara.client.post(url("job", study, export.pk), {"retry": ""}).status_code == 404
    assert sara.api().post(f"/api/v1/studies/{study.pk}/jobs/{export.pk}").status_code == 404
    sara.posts("job", study, trial.pk, retry="")
    assert Job.objects.get(pk=trial.pk).state == "queued"

    changes(ada, study, sara, role="junior")
    sara.posts("job", study, trial.pk, retry="")
    assert [Job.objects.get(pk=job.pk).state for job in (export, trial)] == ["failed", "cancelled"]


def test_a_projects_only_admin_is_deactivated_only_with_a_successor(study, ada, jia, sara):
    changes(ada, study, sara, role="admin")
    link = link_by(sara, study)
    changes(ada, study, ada, state="removed")
    asked = {"user": sara.user.pk, "deactivate": ""}
    for form in (asked, asked | {"successors": "", str(study.project_id): sara.user.pk}):
        page = ada.client.post("/people/", form).text
        assert "Sara is the only admin" in page and "New admin of “Study”" in page
        assert sara.gets("team", study).status_code == 200

    for _ in range(2):
        ada.client.post("/people/", asked | {"successors": "", str(study.project_id): jia.user.pk})
    assert jia.gets("team", study).status_code == 200 and not place(ada).is_active
    assert sara.gets("team", study).status_code == 302 and Client().get(link).status_code == 404


def test_revoking_twice_is_no_error(study, ada):
    link_by(ada, study)
    ada.api()
    link, token = Invitation.objects.get(), ada.user.tokens.get()
    for _ in range(2):
        assert ada.posts("team", study, revoke=link.pk).status_code == 200
        assert ada.client.post("/account/", {"revoke": token.pk}, follow=True).status_code == 200
    assert not Invitation.objects.exists() and not ada.user.tokens.exists()
