from django.utils import timezone

from annotator.actions.studies.guide import edit_label, publish_draft
from annotator.models import Annotation, Assignment, Event, Flag, Prediction
from tests.cast import final_labels

POST = "I failed one exam. I fail at everything."


def suggest(item, *pairs, source="starter"):
    fields = {"source": source, "spans": item.spans, "suggestions": pairs}
    Prediction.objects.update_or_create(item=item, defaults=fields)


def test_a_correction_outlives_a_reload_and_a_new_prediction(study, ada, jia):
    item = ada.adds_post(study, POST)
    suggest(item, (0, "a"))
    seat = jia.claims(study)
    assert seat["suggestions"] == [["a"], []]
    jia.sends("draft", study, seat["id"], **jia.answer(seat, {0: "b.labeling"}))

    suggest(item, (0, "c"), source="model:1")
    again = jia.claims(study)
    assert again["draft"]["labels"] == [["b.labeling"], []]
    assert again["suggestions"] == [["a"], []]

    jia.submits(item, {0: "b.labeling"})
    assert Annotation.objects.get().choices == {(0, "b.labeling")}


def test_a_late_autosave_and_a_stale_tab_lose_to_newer_work(study, ada, jia):
    ada.adds_post(study, POST)
    seat = jia.claims(study)

    def save(key, **stamp):
        return jia.sends("draft", study, seat["id"], **jia.answer(seat, {0: key}, **stamp))

    assert save("b", tab="one", sequence=2).status_code == 200
    for late in (save("a", tab="one", sequence=1), save("c", tab="two", sequence=9)):
        assert (late.status_code, late.json()["kind"]) == (409, "StaleDraft")
    assert jia.claims(study)["draft"]["labels"][0] == ["b"]


def test_a_submit_sent_twice_is_one_annotation(study, ada, jia):
    ada.adds_post(study, POST)
    seat = jia.claims(study)
    for _ in range(2):
        assert (
            jia.sends("submit", study, seat["id"], **jia.answer(seat, {0: "a"})).status_code == 200
        )
    other = jia.sends("submit", study, seat["id"], **jia.answer(seat, {0: "b"}))
    assert other.json()["kind"] == "StaleRevision"
    assert Annotation.objects.count() == 1


def test_an_expired_login_gets_a_plain_answer_and_not_the_sign_in_page(study, ada, jia):
    ada.adds_post(study, POST)
    seat = jia.claims(study)
    jia.client.logout()
    response = jia.sends("draft", study, seat["id"], **jia.answer(seat, {0: "a"}))
    assert (response.status_code, response.json()) == (401, {"kind": "signed_out"})


def test_work_can_be_revised_until_it_is_final(study, ada, jia, jon):
    item = ada.adds_post(study, POST)
    first = jia.submits(item, {0: "a.life"})
    jon.submits(item, {0: "a.study_work"})
    seat = jia.gets("seat", study, first["id"]).context["seat"]
    assert seat["draft"]["labels"] == [["a.life"], []]

    jia.sends("submit", study, seat["id"], **jia.answer(seat, {0: "a.study_work"}))
    assert final_labels(item) == {0: "a.study_work"}
    late = jia.sends("submit", study, seat["id"], **jia.answer(seat, {0: "c"}, revision=2))
    assert late.json()["kind"] == "SeatClosed"


def test_bad_answers_are_refused_and_store_nothing(study, ada, jia):
    ada.adds_post(study, POST)
    seat = jia.claims(study)
    for change in (
        {"labels": [["nonsense"], []]},
        {"labels": [[], [], ["a"]]},
        {"labels": "a"},
        {"note": "x" * 2001},
    ):
        assert (
            jia.sends("submit", study, seat["id"], **jia.answer(seat, {}) | change).status_code
            == 400
        )
    assert not Annotation.objects.exists()


def test_the_audit_trail_holds_neither_posts_nor_notes(study, ada, jia):
    jia.submits(ada.adds_post(study, POST), {0: "a"}, note="Perhaps the exam was hard")
    assert Event.objects.filter(verb="annotation.submitted", actor=jia.user).count() == 1
    assert "exam" not in str(list(Event.objects.values()))


def test_a_reloaded_page_follows_its_own_last_change_whichever_arrives_first(study, ada, jia):
    ada.adds_post(study, POST)
    seat = jia.claims(study)

    def save(key, **stamp):
        return jia.sends("draft", study, seat["id"], **jia.answer(seat, {0: key}, **stamp))

    assert save("a", tab="before", sequence=3).status_code == 200
    assert save("b", tab="after", based_on="before:4").status_code == 200
    late = save("a", tab="before", sequence=4).json()
    assert (late["kind"], late["seat"]["draft"]["labels"][0]) == ("StaleDraft", ["b"])


def test_an_answer_is_stored_only_under_the_guide_that_its_rater_saw(study, ada, jia, sara):
    item = ada.adds_post(study, POST)
    seat = jia.claims(study)
    edit_label(study, "a", {"name": {"en": "Trigger"}}, actor=sara.user)
    publish_draft(study, "", actor=sara.user)
    for version in (None, seat["version"]):
        stale = jia.answer(seat, {0: "a"}, version=version, tab="one")
        assert "guide changed" in jia.sends("submit", study, seat["id"], **stale).json()["message"]
    now = jia.sends("draft", study, seat["id"], **stale).json()["seat"]
    assert (now["changed"], now["draft"]["labels"]) == (["guide"], [["a"], []])

    jia.submits(item, {0: "a"})
    assert "Guide version 2" in " ".join(jia.reads("feedback", study, seat["id"]).split())


def test_an_escalation_arrives_by_its_offsets_even_after_the_seat_has_gone(study, ada, jia, jon):
    ada.adds_post(study, POST)
    seat = jia.claims(study)
    Assignment.objects.update(lease_until=timezone.now())
    assert jon.claims(study)["id"] == seat["id"]
    late = {"span": seat["spans"][1], "ticket": seat["ticket"]}
    assert ada.sends("escalate", study, seat["id"], **late).status_code == 404
    jia.sends("escalate", study, seat["id"], **late)
    assert Flag.objects.get().sentences == [[19, 40]]
