import hmac
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.actions.triage.settings import configure_project
from annotator.domain.triage import risk_phrases
from annotator.models import Event, Flag, Job, Post
from annotator.pipelines.posts.screening import screen_study
from annotator.queries.triage import risk_model
from inference.errors import EncoderUnavailable
from tests.cast import command, json_lines, work_off
from tests.web.tour import MARKUP

PLAN = "Work was fine. I am going to kill myself tonight. I have saved up my pills."
DESPAIR = "I cannot go on, I only want to die."
CALM = "今天天气不错，去公园走了走，挺开心的。"


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (PLAN, "plan means time"),
        ("遗书写好了。今晚就跳楼", "plan means time"),
        ("Voy a suicidarme mañana. Ya compré la soga.", "plan means time"),
        ("Quiero quitarme la vida esta noche.", "time"),
        ("This exam tomorrow will kill me. I take my pills today.", ""),
        ("今天累死了，明天再说", ""),
    ],
)
def test_explicit_phrases(text, kinds):
    assert risk_phrases(text).kinds == kinds.split()


def test_the_queue_is_most_urgent_first_by_author_with_its_sentences(study, ada, sara):
    ada.adds_posts(
        study,
        {"text": DESPAIR, "author": "a"},
        CALM,
        {"text": PLAN, "author": "b"},
        {"text": f"{DESPAIR}!", "author": "b"},
    )
    groups = sara.gets("triage", study).context["groups"]
    assert [[flag.post.text for flag in group] for group in groups] == [
        [PLAN, f"{DESPAIR}!"],
        [DESPAIR],
    ]
    assert "tonight" in groups[0][0].evidence and "Work was fine" not in groups[0][0].evidence


def test_unscored_is_never_low_and_is_scored_later(study, ada, jia, sara, monkeypatch):
    def no_encoder(*given):
        raise EncoderUnavailable("encoder")

    with monkeypatch.context() as patch:
        patch.setattr("annotator.pipelines.triage.scoring.triage_starter", no_encoder)
        ada.adds_posts(study, DESPAIR, PLAN)
    page = sara.reads("triage", study)
    assert "not scored yet: 2" in page and "Not scored" in page and Flag.objects.count() == 1
    assert jia.claims(study)["notice"] == "unscored"
    work_off(models=True)
    assert jia.claims(study)["notice"] == "flagged" and not Post.objects.filter(risk=None)


def test_posts_just_sent_are_screened_before_a_backlog(study, ada, tmp_path):
    (file := tmp_path / "posts.jsonl").write_bytes(
        json_lines({"text": f"第{n}天"} for n in range(1100))
    )
    command("import_posts", file, "--project", "Study")
    ada.api().post(
        f"/api/v1/studies/{study.pk}/posts", {"posts": [{"text": PLAN}]}, "application/json"
    )
    flagged_at = []
    screen_study(study, lambda done, total: flagged_at.append(Flag.objects.count()))
    assert flagged_at == [1, 1, 1]


def test_a_late_flag_goes_up_to_the_admins_and_no_notice_holds_text(
    study, ada, sara, chat_server, settings, mailoutbox
):
    settings.MAILERS = {"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}
    chat_server.reply = lambda request: (200, {}, {})
    secret = configure_project(study.project, webhook_url=chat_server.url, actor=ada.user)
    ada.adds_post(study, PLAN)
    work_off()
    Flag.objects.update(raised_at=timezone.now() - timedelta(hours=2))
    work_off()
    assert not Flag.objects.get().is_overdue  # Historical data has no deadline.

    configure_project(study.project, is_live=True, actor=ada.user)
    work_off()
    assert not Flag.objects.get().is_overdue
    Flag.objects.update(raised_at=timezone.now() - timedelta(hours=2))
    Job.objects.update(created_at=timezone.now() - timedelta(hours=1))
    work_off()
    assert "not been acknowledged in time" in ada.reads("dashboard", study)
    assert sorted(mail.to[0][:3] for mail in mailoutbox) == ["ada", "sar", "sar"]
    calls = chat_server.requests
    assert [(call["new"], call["overdue"]) for call in calls] == [(1, 0), (0, 1)]
    body = json.dumps(
        {name: calls[1][name] for name in ("project", "time", "url", "new", "overdue")}
    )
    assert (
        calls[1]["headers"]["X-Pathways-Signature"]
        == "sha256=" + hmac.new(secret.encode(), body.encode(), "sha256").hexdigest()
    )
    assert not any("pills" in text for text in [str(calls), *(mail.body for mail in mailoutbox)])

    sara.posts("flag", study, Flag.objects.get().pk, acknowledge="")
    assert "in time" not in ada.reads("dashboard", study)
    assert "Another senior" in ada.posts("flag", study, Flag.objects.get().pk, acknowledge="").text


def test_an_escalation_reopens_a_closed_flag_and_outranks_the_model(study, ada, jia, sara):
    calm, _ = ada.adds_posts(study, CALM, DESPAIR)
    seat = jia.claims(study)
    for _ in range(2):
        jia.sends("escalate", study, seat["id"], unit=0)
        assert sara.gets("triage", study).context["groups"][0][0].post == calm.post
        assert (
            "write down"
            in sara.posts(
                "flag", study, calm.post_id, close="", rating="high", outcome="referred"
            ).text
        )
        sara.posts("flag", study, calm.post_id, close="", rating="low", outcome="no_action")
        assert not Post.objects.get(pk=calm.post_id).is_flagged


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


def test_ratings_train_the_risk_model_which_then_sets_the_threshold(ada, sara):
    study = ada.opens_study(sara, scheme="suicide-risk")
    highs = [f"I want to end my life, day {n}." for n in range(20)]
    ada.adds_posts(
        study, *({"text": f"Lunch number {n} was nice.", "label": "low"} for n in range(20)), *highs
    )
    for flag in Flag.objects.filter(post__text__in=highs):
        sara.posts(
            "flag", study, flag.pk, close="", rating="high", outcome="unreachable", note="Old data."
        )
    command("train", "--project", "Study", "--promote")
    work_off(models=True)
    assert risk_model(study.project).model.record["texts"]["train"] == 40
    assert set(Flag.objects.values_list("post__text", flat=True)) == set(highs)
    assert "model 1 of the suicide-risk study" in sara.reads("triage", study)


def test_a_team_of_seniors_still_rates_a_flagged_post_twice(ada, sara):
    item = ada.adds_post(study := ada.opens_study(sara), PLAN)
    for person in (ada, sara):
        person.submits(item, {0: "a"})
    assert study.items.get().state == "final"


def test_a_projects_name_stays_text_in_a_notice(ada, settings, mailoutbox):
    settings.MAILERS = {"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}
    ada.adds_post(ada.opens_study(name=f"%(new)s {MARKUP}"), PLAN)
    work_off()
    [mail] = mailoutbox
    assert f"%(new)s {MARKUP}" in mail.subject and mail.message().get_content_type() == "text/plain"
