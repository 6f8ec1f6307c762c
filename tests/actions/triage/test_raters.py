"""What flags mean for those who label."""

from annotator.actions.triage.settings import configure_project
from annotator.models import Event
from tests.triage_posts import CALM, DESPAIR, PLAN


def test_the_cap_and_opting_out_pass_over_flagged_posts(study, ada, jia, jon, sara):
    configure_project(study.project, daily_cap=1, actor=ada.user)
    first, second, calm = ada.adds_posts(study, DESPAIR, PLAN, CALM)
    jia.submits(first, {0: "c"})
    jia.submits(calm, {0: "a"})
    assert jia.gets("workbench", study).context["why"] == "flagged"
    jon.posts("exposure", study)
    assert sara.disputes(study) == [first]  # No junior is left for its second seat.
    jon.submits(calm, {0: "a"})
    assert jon.claims(study) is None and sara.claims(study)["item"] == second.pk


def test_declining_leaves_no_mark_and_strands_nothing(study, ada, jia, jon, sara):
    item = ada.adds_post(study, PLAN)
    jia.sends("decline", study, jia.claims(study)["id"])
    assert jia.claims(study) is None and sara.disputes(study) == []
    jon.sends("decline", study, jon.claims(study)["id"])
    assert sara.disputes(study) == [item] and "Skipped:" not in sara.reads(
        "review_item", study, item.pk
    )
    assert set(Event.objects.filter(actor=jia.user).values_list("verb", flat=True)) <= {
        "posts.viewed",
        "account.signed_in",
    }
    assert jia.gets("my_work", study).context["flagged_today"] == 0


def test_a_team_of_seniors_still_rates_a_flagged_post_twice(ada, sara):
    item = ada.adds_post(study := ada.opens_study(sara), PLAN)
    for person in (ada, sara):
        person.submits(item, {0: "a"})
    assert study.items.get().state == "final"
