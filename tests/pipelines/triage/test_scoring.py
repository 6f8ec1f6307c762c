import pytest

from annotator.actions.triage.flags import escalate
from annotator.domain.errors import Refusal
from annotator.models import Flag, Job, Post
from annotator.models.triage import ProjectScreen
from annotator.pipelines.posts.screening import screen_study
from annotator.queries.triage.screen import ordering_model, rated_posts
from inference.errors import EncoderUnavailable
from inference.screen import Refit, Screen, measurements
from tests.cast import command, json_lines, read_lines, work_off
from tests.triage_posts import CALM, DESPAIR, PLAN, WISH

ENCODER = "annotator.pipelines.triage.assessing.shipped_screen"
RECOGNISER = "annotator.pipelines.privacy.masking.latin_names"


def unavailable(*given):
    raise EncoderUnavailable("model")


def flagged():
    return set(Flag.objects.values_list("post__text", flat=True))


def test_the_job_the_command_and_the_api_agree(study, ada, sara, tmp_path):
    buried = f"We had a lovely lunch by the river. {WISH} Then we walked the dog."
    texts = [buried, "No quiero seguir viviendo", "我不想活了。", "Made pasta tonight", CALM]
    (file := tmp_path / "posts.jsonl").write_bytes(json_lines({"text": text} for text in texts))
    command("screen", file, "--output", tmp_path / "out")
    rows = read_lines(tmp_path / "out")
    assert [row.pop("id") for row in rows] == list("12345") and not Post.objects.exists()
    assert [row["flagged"] for row in rows] == [True, True, True, False, False]
    assert "wish" in rows[0]["kinds"] and [buried[a:b] for a, b in rows[0]["spans"]] == [WISH]

    path = f"/api/v1/studies/{study.pk}/screen"
    assert sara.api("read").post(path, {"texts": texts}, "application/json").json() == {
        "results": rows
    }
    for row, item in zip(rows, ada.adds_posts(study, *texts), strict=True):
        flag = getattr(item.post, "flag", Flag())
        assert (flag.kinds, flag.sentences) == (row["kinds"], row["spans"])
        assert item.post.risk == pytest.approx(row["score"], abs=0.05)
    with pytest.raises(Refusal, match="no project"):
        command("screen", file, "--output", tmp_path / "out", "--project", "Other")


def test_unscored_is_never_low_and_is_scored_later(study, ada, jia, sara, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(ENCODER, unavailable)
        ada.adds_posts(study, DESPAIR, PLAN)
    page = sara.reads("triage", study)
    assert "not scored yet: 2" in page and "Not scored" in page and flagged() == {PLAN}
    assert jia.claims(study)["notice"] == "unscored"
    work_off(models=True)
    assert jia.claims(study)["notice"] == "flagged" and not Post.objects.filter(risk=None)


@pytest.mark.parametrize("has_encoder", [True, False])
def test_flags_do_not_wait_for_the_name_recogniser(has_encoder, study, ada, sara, monkeypatch):
    monkeypatch.setattr(RECOGNISER, unavailable)
    if not has_encoder:
        monkeypatch.setattr(ENCODER, unavailable)
    posts = [{"text": text} for text in [*(f"第{n}天" for n in range(20)), WISH, PLAN]]
    ada.api().post(f"/api/v1/studies/{study.pk}/posts", {"posts": posts}, "application/json")
    work_off(models=True)
    work_off(models=True)
    wish, plan = Post.objects.order_by("pk")[20:]
    assert (wish.is_flagged, plan.is_flagged, plan.text) == (has_encoder, True, "")
    assert "names are not masked yet" in sara.reads("triage", study)
    assert "pills" not in sara.reads("flag", study, plan.pk)
    assert "pills" in sara.posts("original", study, plan.pk, reason="danger").text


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


def test_a_new_setting_screens_all_again_even_after_a_failure_and_spares_peoples_work(
    study, ada, jia, sara, monkeypatch
):
    texts = [f"{WISH} Day {n}." for n in range(4)]
    _, taken, closed, escalated = (item.post for item in ada.adds_posts(study, *texts))
    sara.posts("flag", study, taken.pk, acknowledge="open")
    sara.posts("flag", study, closed.pk, close="", rating="none", outcome="no_action")
    escalate(escalated, actor=jia.user)
    monkeypatch.setattr(Screen, "threshold", lambda self, setting: 2 if setting == "low" else 0)

    def chooses(sensitivity):
        settings = ada.gets("safeguards", study).context["form"]
        given = {field.name: field.value() or 0 for field in settings if field.field.required}
        ada.posts("safeguards", study, **given | {"is_live": False, "sensitivity": sensitivity})

    chooses("low")
    Job.objects.filter(kind="triage.score").update(state="failed")
    assert "screened again" in sara.reads("triage", study)
    work_off(models=True)
    assert flagged() == set(texts[1:]) and "screened again" not in sara.reads("triage", study)
    chooses("high")
    work_off(models=True)
    states = Flag.objects.order_by("pk").values_list("state", "post__is_flagged")
    assert list(states) == [
        ("open", True),
        ("acknowledged", True),
        ("closed", False),
        ("open", True),
    ]


def test_a_high_low_model_orders_flags_and_never_unflags_a_passive_wish(ada, sara):
    study = ada.opens_study(sara, scheme="suicide-risk")
    lows = [f"{WISH} It is day {n}." for n in range(10)]
    highs = [f"I am going to kill myself, day {n}." for n in range(10)]
    ada.adds_posts(study, *({"text": text, "label": "low"} for text in lows), *highs)
    for flag in Flag.objects.filter(post__text__in=highs):
        sara.posts(
            "flag", study, flag.pk, close="", rating="high", outcome="unreachable", note="Old data."
        )
    command("train", "--project", "Study", "--promote")
    work_off(models=True)
    assert ordering_model(study.project).record["texts"]["train"] == 20
    assert flagged() == {*lows, *highs}
    assert {flag.post.text for flag in Flag.objects.filter(severity__lt=0.5)} == set(lows)


def test_ratings_make_a_projects_own_screen_only_if_it_passes_and_erasure_reaches_it(
    study, ada, sara, monkeypatch
):
    wish, calm = (item.post for item in ada.adds_posts(study, WISH, CALM))
    escalate(calm, actor=sara.user)
    for post, rating in ((wish, "low"), (calm, "none")):
        sara.posts("flag", study, post.pk, close="", rating=rating, outcome="no_action")
    assert rated_posts(study.project) == {wish.pk: True, calm.pk: False}
    assert sara.posts("risk_screen", study, fit="").status_code == 404

    def learns():
        ada.posts("risk_screen", study, fit="")
        work_off(models=True)
        return sara.reads("risk_screen", study)

    assert "too few ratings" in learns()
    used, judge_with = [], Screen.with_adjustment
    monkeypatch.setattr(
        Screen, "with_adjustment", lambda self, own: used.append(own) or judge_with(self, None)
    )
    for fit, words in (
        (Refit("accepted", b"own"), "is in use"),
        (Refit("loses_recall"), "not used"),
    ):
        monkeypatch.setattr("annotator.pipelines.triage.fitting.refit", lambda rated, fit=fit: fit)
        page = learns()
        assert words in page and "learnt from 2 ratings" in page and used == [b"own"]

    ada.posts("erase", study, post=wish.pk)
    screen = ProjectScreen.of(study.project_id)
    assert (screen.adjustment, screen.fit_outcome) == (None, "erased")
    work_off(models=True)
    assert ProjectScreen.of(study.project_id).fit_outcome == "loses_recall"


def test_the_page_gives_each_languages_measured_recall_with_interval_and_source(study, ada, sara):
    ada.adds_posts(study, PLAN, CALM)
    for setting in ("standard", "high"):
        page = " ".join(sara.reads("risk_screen", study, setting=setting).split())
        assert {row.language for row in measurements(setting)} == {"zh", "en", "es"}
        for row in measurements(setting):
            assert f"[{row.recall.low:.0%}; {row.recall.high:.0%}]" in page
        assert "flags 50% of your latest posts" in page
