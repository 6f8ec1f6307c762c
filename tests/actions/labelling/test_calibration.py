import pytest

from annotator.actions.labelling.steering import assign
from annotator.actions.studies.guide import add_label, publish_draft, retire_label
from annotator.actions.studies.projects import configure_study
from annotator.actions.triage.exposure import refresh_seats
from annotator.domain.errors import Refusal
from annotator.models import Assignment, Gold, Post, Role
from tests.cast import Person, command, url


def gold_items(study, ada, sara, use, count):
    items = ada.adds_posts(
        study,
        *({"text": f"I am a {use} idiot {n}.", "labels": ["b.labeling"]} for n in range(count)),
    )
    for item in items:
        sara.posts("gold", study, item.pk, use=use, explanation="A global label.")
    return items


def takes(junior, study, button, labels):
    seat = junior.posts("practice", study, **{button: ""}).context["seat"]
    assert (
        junior.sends("submit", study, seat["id"], **junior.answer(seat, labels)).status_code == 200
    )
    return seat


def test_only_settled_posts_outside_the_test_split_can_be_gold(study, ada, jia, jon, sara):
    tested = ada.adds_post(study, "I am a fool.", labels=["b"], split="test")
    agreed = ada.adds_post(study, "I am a clown.")
    for junior in (jia, jon):
        junior.submits(agreed, {0: "b"})
    for item in (tested, agreed):
        sara.posts("gold", study, item.pk, use="practice")
    assert not Gold.objects.exists()

    sara.decides(agreed, {0: "b"})
    sara.posts("gold", study, agreed.pk, use="practice")
    assert Gold.objects.get().item == agreed
    ada.adds_post(study, "I am a clown.", id="again", split="test")
    assert not Gold.objects.exists()


def test_mixed_in_gold_looks_like_work_reports_drift_and_never_counts_as_agreement(
    study, ada, jia, jon, sara
):
    gold_items(study, ada, sara, "gold", 3)
    ada.adds_post(study, "An ordinary post.")
    assign(study, study.items.all(), jia.user, actor=sara.user)
    configure_study(study, actor=None, gold_share=1)
    for junior in (jia, jon):
        for _ in range(3):
            seat = junior.claims(study)
            assert seat["purpose"] == "work"
            junior.sends("submit", study, seat["id"], **junior.answer(seat, {0: "c"}))
    assert "below the pass mark" in jia.reads("dashboard", study)
    assert sara.reads("calibration", study).count("Drifting") == 2
    assert command("agreement", "--project", "Study", "--json")["items"] == 0


def test_a_qualifying_round_keeps_its_answers(study, ada, jia, sara):
    [item] = gold_items(study, ada, sara, "qualifying", 1)
    seat = takes(jia, study, "qualify", {0: "a"})
    assert jia.gets("feedback", study, seat["id"]).context["final"] is None
    assert jia.gets("post", study, item.pk).status_code == 404


def test_a_round_gives_everyone_the_same_posts_and_ends_in_a_meeting_page(
    study, ada, jia, jon, sara
):
    first, second, _ = ada.adds_posts(study, "I am an idiot.", "I cried.", "A later post.")
    sara.posts("calibration", study, size=2)
    jia.submits(first, {0: "b.labeling"})
    jia.submits(second, {0: "c"})
    assert sara.gets("round", study, 1).context["posts"] == []
    jon.submits(first, {0: "b.blaming"})
    [post] = sara.gets("round", study, 1).context["posts"]
    assert (post.item, post.differing) == (first, 1)

    sara.posts("round", study, 1)
    assert sara.disputes(study) == [first, second]


def test_start_practising_opens_practice_whatever_else_is_in_hand(study, ada, jia, sara):
    [practice] = gold_items(study, ada, sara, "practice", 1)
    gold_items(study, ada, sara, "qualifying", 1)
    real = ada.adds_post(study, "A real post.")
    jia.claims(study)
    jia.posts("practice", study, qualify="")
    assert takes(jia, study, "practise", {0: "a"})["item"] == practice.pk
    assert jia.claims(study)["item"] == real.pk and not real.annotations.exists()


def test_a_senior_makes_qualifying_compulsory_without_locking_the_team_out(
    study, ada, jia, jon, sara
):
    newcomer = Person("Jo", Role.JUNIOR)
    study.project.memberships.create(user=newcomer.user, role=Role.JUNIOR)
    first, *_ = ada.adds_posts(study, "I cried.", "I slept.", "I ate.", "I ran.", "I sat.")
    refused = sara.posts("calibration", study, is_required="on", pass_mark=70)
    assert "nothing to qualify on" in refused.text and newcomer.claims(study)

    gold_items(study, ada, sara, "qualifying", 1)
    jia.submits(first, {0: "c"})
    held = jon.claims(study)
    takes(jon, study, "qualify", {0: "a"})
    sara.posts("calibration", study, size=1)
    sara.posts("calibration", study, is_required="on", pass_mark=70)
    assert jia.claims(study)
    assert jon.claims(study) is newcomer.claims(study) is None
    assert jon.sends("submit", study, held["id"], **jon.answer(held, {})).status_code == 404
    study.refresh_from_db()
    with pytest.raises(Refusal, match="has not passed"):
        assign(study, study.items.all(), jon.user, actor=sara.user)
    assert not Assignment.objects.filter(rater=jon.user, purpose="work").exists()

    takes(jon, study, "qualify", {0: "b.labeling"})
    sara.posts("calibration", study, excuse=newcomer.user.pk)
    assert jon.claims(study) and newcomer.claims(study)


def test_a_perfect_round_is_perfect_after_labels_are_merged_or_split(study, ada, jia, sara):
    item = ada.adds_post(study, "We argued and I am an idiot.", labels=["a.social", "b.labeling"])
    sara.posts("gold", study, item.pk, use="qualifying")
    for key in ("family", "friends"):
        add_label(study, f"a.{key}", {"name": {"en": key}}, actor=sara.user)
    retire_label(study, "a.social", ["a.family", "a.friends"], actor=sara.user)
    retire_label(study, "b.labeling", ["b.blaming"], actor=sara.user)
    publish_draft(study, "", actor=sara.user)
    takes(jia, study, "qualify", {0: "a.family b.blaming"})
    assert study.qualifications.get().score == 1


def test_gold_keeps_the_seniors_reason_and_outlives_a_reopening(study, ada, jia, jon, sara):
    item = ada.adds_post(study, "I am an idiot.")
    seat = jia.submits(item, {0: "a"})
    jon.submits(item, {0: "c"})
    sara.decides(item, {0: "b"}, reason="It is a belief.")
    sara.posts("gold", study, item.pk, use="practice", explanation="For trainees.")
    assert jia.gets("feedback", study, seat["id"]).context["reason"] == "It is a belief."

    assert "paused as a gold item" in sara.posts("reopen", study, item.pk).text
    assert not ada.gets("practice", study).context["can_practise"]
    sara.decides(item, {0: "b"})
    assert ada.gets("practice", study).context["can_practise"]


def test_opting_out_releases_the_post_in_hand_and_holds_in_practice_and_examples(
    study, ada, jia, jon, sara
):
    gold_items(study, ada, sara, "practice", 1)
    example = ada.adds_post(study, "I am a total idiot.", labels=["b.labeling"])
    flagged, calm = ada.adds_posts(study, "I want it to end.", "I am a bit of an idiot.")
    Post.objects.update(risk=None, is_flagged=False)
    Post.objects.filter(pk=flagged.post_id).update(risk=1, is_flagged=True)
    Post.objects.filter(pk=calm.post_id).update(risk=0)
    refresh_seats([flagged.post_id, calm.post_id])
    assert jia.claims(study)["item"] == flagged.pk
    assert jia.posts("practice", study).context["seat"]

    jia.posts("exposure", study)
    assert not flagged.assignments.filter(rater=jia.user).exists()
    assert "seat" not in jia.client.get(url("practising", study), follow=True).context
    assert not jia.gets("practice", study).context["can_practise"]
    seat = jia.claims(study)
    assert seat["item"] == calm.pk

    def examples():
        return jia.gets("similar", study, seat["id"], start=0, end=9, key="b").json()["sentences"]

    assert examples() == []
    Post.objects.filter(pk=example.post_id).update(risk=0)
    assert examples() == ["I am a total idiot."]
    Post.objects.filter(pk=example.post_id).update(is_flagged=True)
    assert examples() == []
