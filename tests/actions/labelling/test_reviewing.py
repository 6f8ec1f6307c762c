import pytest

from annotator.models import Question
from tests.cast import final_labels

POST = "I failed one exam. I fail at everything."


@pytest.fixture
def dispute(study, ada, jia, jon, sara):
    item = ada.adds_post(study, POST)
    jia.submits(item, {0: "a.study_work", 1: "b.overgeneralization"}, unsure=[1])
    assert sara.disputes(study) == []
    jon.submits(item, {0: "a.study_work", 1: "b.labeling"})
    return item


def test_the_desk_lights_only_the_difference_and_says_its_kind(study, sara, dispute):
    context = sara.gets("review_item", study, dispute.pk).context
    assert [row["kind"] for row in context["rows"]] == ["", "subtype"]
    assert context["desk"]["labels"] == [["a.study_work"], None]
    for filters in ({"dispute": "subtype"}, {"label": "b"}, {"unsure": "on"}, {"language": "en"}):
        assert sara.disputes(study, **filters) == [dispute]
    assert sara.disputes(study, dispute="parent") == sara.disputes(study, label="c") == []


def test_labels_of_ones_own_need_a_reason_which_the_juniors_read(study, jia, sara, dispute):
    own = {0: "a.study_work", 1: "b.magnification"}
    assert sara.decides(dispute, own).json()["kind"] == "ReasonNeeded"
    sara.decides(dispute, own, reason="One exam is blown up.")
    assert final_labels(dispute) == own
    assert "One exam is blown up." in jia.reads("my_work", study, tab="feed")


def test_only_the_overruled_junior_finds_it_in_their_feed(study, jia, jon, sara, dispute):
    sara.decides(dispute, {0: "a.study_work", 1: "b.labeling"})
    assert [len(one.gets("my_work", study, tab="feed").context["page"]) for one in (jia, jon)] == [
        1,
        0,
    ]


def test_a_decision_on_a_stale_page_is_refused(study, ada, sara, dispute):
    version = sara.gets("review_item", study, dispute.pk).context["desk"]["version"]
    ada.decides(dispute, {0: "a.study_work", 1: "b.labeling"})
    assert sara.decides(dispute, {}, "None.", version=version).json()["kind"] == "StaleItem"


def test_nobody_adjudicates_what_they_rated(study, ada, jia, sara):
    item = ada.adds_post(study, POST)
    sara.submits(item, {0: "a"})
    jia.submits(item, {0: "b"})
    version = ada.gets("review_item", study, item.pk).context["desk"]["version"]
    assert sara.disputes(study) == []
    refused = sara.sends("decide", study, item.pk, labels=[["a"], []], reason="", version=version)
    assert "another senior" in refused.json()["message"]


def test_an_agreed_item_can_be_spot_checked_and_reopened(study, ada, jia, jon, sara):
    item = ada.adds_post(study, POST)
    for junior in (jia, jon):
        junior.submits(item, {0: "a"})
    assert sara.gets("spot_check", study).url.endswith(f"/review/{item.pk}/")
    sara.posts("reopen", study, item.pk)
    assert final_labels(item) is None and sara.disputes(study) == [item]
    history = sara.gets("post", study, item.pk).context["history"]
    assert [step["event"].verb for step in history] == ["annotation.submitted"] * 2 + [
        "item.reopened"
    ]


def test_splitting_and_merging_keep_the_labels_and_ask_again(study, sara, dispute):
    sara.decides(dispute, {0: "a.study_work", 1: "b.labeling"})
    version = sara.gets("breaks", study, dispute.pk).context["form"].initial["version"]
    assert (
        "cannot be changed"
        in sara.posts("breaks", study, dispute.pk, lines="Other words", version=version).text
    )

    desk = sara.posts(
        "breaks",
        study,
        dispute.pk,
        lines="I failed\none exam. I fail at everything.",
        version=version,
    )
    assert desk.context["desk"]["labels"] == [["a.study_work"], ["a.study_work", "b.labeling"]]
    assert final_labels(dispute) is None


def test_a_question_reaches_a_senior_and_the_answer_comes_back(study, ada, jia, sara):
    ada.adds_post(study, POST)
    jia.sends(
        "ask", study, jia.claims(study)["id"], kind="question", unit=1, text="Is this a belief?"
    )
    assert "Is this a belief?" in sara.reads("questions", study)
    sara.posts("answer", study, Question.objects.get().pk, answer="Yes, it is.")
    assert "Yes, it is." in jia.reads("my_work", study, tab="questions")


def test_similar_sentences_come_from_adjudicated_training_posts_only(study, ada, jia):
    settled = {"labels": ["b.labeling"]}
    ada.adds_posts(
        study,
        {"text": "I am a loser."} | settled,
        {"text": "I am a fool.", "split": "test"} | settled,
        "I am a total loser.",
    )
    found = jia.gets("similar", study, jia.claims(study)["id"], unit=0, key="b").json()
    assert found == {"sentences": ["I am a loser."]}
