from annotator.actions.studies.projects import configure_study
from annotator.models import Gold
from tests.cast import command


def gold_items(study, ada, sara, use, count):
    items = ada.adds_posts(
        study,
        *({"text": f"I am a {use} idiot {n}.", "labels": ["b.labeling"]} for n in range(count)),
    )
    for item in items:
        sara.posts("gold", study, item.pk, use=use, explanation="A global label.")
    return items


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
    jia.posts("practice", study, qualify="")
    seat = jia.submits(item, {0: "a"})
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
    assert (post["item"], post["differing"]) == (first, 1)

    sara.posts("round", study, 1)
    assert sara.disputes(study) == [first, second]
