"""The audit trail and receipts answer who, whom and what."""

import pytest
from django.db import DatabaseError, transaction
from django.urls import reverse

from annotator.actions.accounts.team import change_membership
from annotator.actions.studies.projects import open_study
from annotator.domain.studies.schemes import builtin_scheme
from annotator.models import Erasure, Event, ExportFile
from annotator.models.datasets import HeldItems
from annotator.pipelines.posts.screening import screen_study
from tests.cast import work_off


def trail(person, study, **filters):
    return [
        (row.event.verb, row.subject)
        for row in person.gets("audit", study, **filters).context["rows"]
    ]


def downloads(ada, study, name):
    ada.posts("datasets", study, format="csv", is_final_only="final", name=name)
    work_off()
    ada.gets("download", study, ExportFile.objects.get(dataset__name=name).pk)


@pytest.mark.parametrize("is_listed", [True, False], ids=["", "frozen by an early release"])
def test_the_trail_says_who_exported_a_post_also_after_its_erasure(study, ada, sara, is_listed):
    out, kept_in = ada.adds_posts(
        study, {"text": "One.", "labels": ["a.life"], "author": "kit"}, "Two."
    )
    sara.gets("post", study, out.pk)
    downloads(ada, study, "Spring")
    if not is_listed:
        HeldItems.objects.all().delete()
    exports = [("dataset.downloaded", "Spring"), ("dataset.frozen", "Spring")]
    assert trail(ada, study, topic="exports", item=out.pk) == exports
    assert not trail(ada, study, topic="exports", item=kept_in.pk)

    ada.posts("erase", study, author="kit")
    work_off()
    assert trail(ada, study, topic="exports", item=out.pk) == exports
    rows = ada.gets("audit", study, item=out.pk).context["rows"]
    assert {row.event.verb for row in rows if row.numbers == [out.pk]} == {
        "posts.viewed",
        "erasure.begun",
    }


def test_a_row_about_a_person_names_them(study, ada, jia):
    member = study.project.memberships.get(user=jia.user)
    change_membership(member, role="senior", is_active=True, actor=ada.user)
    assert trail(ada, study, topic="roles") == [("member.changed", "Jia")]
    assert (
        ada.gets("audit", study, topic="roles", export="").getvalue().decode().endswith(",Jia\r\n")
    )


def test_a_receipt_names_what_it_is_about_and_is_found_again(study, ada, sara):
    item, _ = ada.adds_posts(study, {"text": "One.", "labels": ["a.life"], "author": "kit"}, "Two.")
    pseudonym = item.post.author.pseudonym
    downloads(ada, study, "Spring")
    ada.posts("erase", study, author="kit")
    work_off()
    receipt = Erasure.objects.get()
    page = ada.client.get(reverse("receipt", args=[receipt.pk])).text
    assert all(word in page for word in ("<dd>Study</dd>", pseudonym, "Spring", "CSV"))

    ada.posts("erase", study, name="Study")
    work_off()

    def found(person, author):
        return list(person.client.post(reverse("receipts"), {"author": author}).context["page"])

    assert found(ada, "kit") == found(ada, pseudonym) == [receipt]
    assert found(ada, "other") == found(sara, "kit") == []
    assert len(ada.client.get(reverse("receipts")).context["page"]) == 2


def test_the_trail_has_views_is_filtered_and_exported_and_cannot_be_changed(study, ada, jia, sara):
    seen, unseen = ada.adds_posts(study, "One.", "Two.")
    jia.user.name = "=cmd()"
    jia.user.save()
    jia.claims(study)
    sara.api().get(f"/api/v1/studies/{study.pk}/posts/{seen.pk}")
    assert [
        row.event.actor
        for row in ada.gets("audit", study, topic="views", item=seen.pk).context["rows"]
    ] == [sara.user, jia.user]
    assert not ada.gets("audit", study, topic="views", item=unseen.pk).context["rows"]
    lines = ada.gets("audit", study, actor=jia.user.pk, export="").getvalue().decode().splitlines()
    assert len(lines) == 2 and ",'=cmd()," in lines[1]
    for change in (lambda: Event.objects.update(verb="x"), lambda: Event.objects.all().delete()):
        with pytest.raises(DatabaseError), transaction.atomic():
            change()


def test_the_trail_names_a_post_by_the_number_on_its_page(study, ada, jia):
    ada.adds_posts(study, "One.", "Two.")
    second = open_study(study.project, builtin_scheme("distortions"), actor=ada.user)
    screen_study(second)
    item = second.items.get(pk=jia.claims(second)["item"])
    assert item.pk not in study.items.values_list("pk", flat=True)
    [view] = ada.gets("audit", second, topic="views").context["rows"]
    assert view.numbers == [item.pk]
    assert "Saw posts" in ada.reads("audit", second)
