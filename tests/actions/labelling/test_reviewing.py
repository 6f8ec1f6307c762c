import pytest

from annotator.actions.studies.guide import publish_draft, retire_label
from annotator.models import Annotation, Item, Question
from annotator.queries.labelling.answers import item_version
from tests.cast import final_labels

POST = "I failed one exam. I fail at everything."


def version_of(seat):
    return item_version(Item.objects.get(pk=seat["item"]))


@pytest.fixture
def dispute(study, ada, jia, jon, sara):
    item = ada.adds_post(study, POST)
    jia.submits(item, {0: "a.study_work", 1: "b.overgeneralization"}, unsure=[1])
    assert sara.disputes(study) == []
    jon.submits(item, {0: "a.study_work", 1: "b.labeling"})
    return item


def test_the_desk_lights_only_the_difference_and_says_its_kind(study, sara, dispute):
    context = sara.gets("review_item", study, dispute.pk).context
    assert [row.kind for row in context["rows"]] == ["", "subtype"]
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
    assert [step.event.verb for step in history] == ["annotation.submitted"] * 2 + ["item.reopened"]


def test_splitting_and_merging_offer_the_old_labels_and_ask_again(study, sara, dispute):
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
    assert desk.context["desk"]["labels"] == [None, None]
    assert desk.context["desk"]["offered"] == [["a.study_work"], ["a.study_work", "b.labeling"]]
    assert final_labels(dispute) is None


def test_a_question_reaches_a_senior_and_the_answer_comes_back(study, ada, jia, sara):
    ada.adds_post(study, POST)
    seat = jia.claims(study)
    sara.sends("cut", study, seat["item"], proposed=[[0, 8], [9, 18]], version=version_of(seat))
    for _ in range(2):
        jia.sends("ask", study, seat["id"], span=seat["spans"][1], text="Is this a belief?")
    assert Question.objects.get().sentence == "I fail at everything."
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
    found = jia.gets("similar", study, jia.claims(study)["id"], start=0, end=9, key="b").json()
    assert found == {"sentences": ["I am a loser."]}


def test_labels_carried_over_a_split_are_suggestions_and_never_agreement(
    study, ada, jia, jon, sara
):
    item = ada.adds_post(study, "I failed my exam today and I am totally worthless.")
    halves, both = [[0, 22], [23, 50]], "a.study_work b.labeling"
    jia.submits(item, {0: both})
    seat = jon.claims(study)
    jon.sends("draft", study, seat["id"], **jon.answer(seat, {0: both}, version=seat["version"]))
    jon.sends("ask", study, seat["id"], proposed=halves)
    assert "Use these breaks" in sara.reads("questions", study)
    sara.posts("answer", study, Question.objects.get().pk, accept="")
    assert "No question is waiting" in sara.reads("questions", study)
    assert "Waiting for a senior" not in jon.reads("my_work", study, tab="questions")

    stale = jon.sends(
        "submit", study, seat["id"], **jon.answer(jon.claims(study), {}, spans=seat["spans"])
    )
    assert stale.json()["kind"] == "ViewChanged"
    seat = jon.claims(study)
    assert (seat["draft"]["decided"], seat["changed"]) == ([False, False], ["sentences"])
    jon.submits(item, {0: both, 1: both})
    assert sara.disputes(study, dispute="breaks") == [item]
    assert sara.gets("review_item", study, item.pk).context["desk"]["labels"] == [None, None]
    assert sara.decides(item, {0: "a.study_work", 1: "b.labeling"}).status_code == 200


def test_the_desk_offers_a_side_in_the_present_guides_keys(study, sara, dispute):
    stale = sara.gets("review_item", study, dispute.pk).context["desk"]["version"]
    retire_label(study, "b.labeling", ["b.blaming"], actor=sara.user)
    publish_draft(study, "", actor=sara.user)
    assert sara.decides(dispute, {}, "None.", version=stale).json()["kind"] == "StaleItem"
    page = sara.gets("review_item", study, dispute.pk)
    assert page.context["desk"]["sides"][1] == [["b.overgeneralization"], ["b.blaming"]]
    assert sara.decides(dispute, {0: "a.study_work", 1: "b.blaming"}).status_code == 200


def test_a_decision_sent_twice_is_one_decision(study, sara, dispute):
    version = sara.gets("review_item", study, dispute.pk).context["desk"]["version"]
    for _ in range(2):
        assert sara.decides(dispute, {}, "None.", version=version).status_code == 200
    assert Annotation.objects.filter(kind="adjudication").count() == 1


def test_a_post_that_was_set_aside_is_listed_and_can_be_brought_back(study, sara, dispute):
    sara.posts("set_aside", study, dispute.pk, version="stale")
    assert sara.disputes(study) == [dispute]
    sara.posts("set_aside", study, dispute.pk)
    assert list(sara.gets("aside_list", study).context["page"]) == [dispute]
    sara.posts("reopen", study, dispute.pk)
    assert sara.disputes(study) == [dispute]


def test_the_last_senior_left_may_decide_what_they_rated(ada, jia):
    study = ada.opens_study(jia)
    item = ada.adds_post(study, POST)
    ada.submits(item, {0: "a"})
    jia.submits(item, {0: "b"})
    assert ada.disputes(study) == [item]
    ada.decides(item, {0: "b"})
    assert final_labels(item) == {0: "b"}


def test_raters_who_differ_only_in_their_chains_go_to_review(study, ada, jia, jon, sara):
    item = ada.adds_post(study, POST)
    jia.submits(item, {0: "a", 1: "b"}, chains=[[0, 1]])
    jon.submits(item, {0: "a", 1: "b"}, chains=[[1], [0]])
    assert sara.disputes(study, dispute="chains") == [item]
    desk = sara.gets("review_item", study, item.pk).context["desk"]
    assert desk["chain_sides"] == [[[0, 1]], [[0], [1]]]
    decision = {"labels": desk["labels"], "reason": "", "version": desk["version"]}
    sara.sends("decide", study, item.pk, chains=[[0, 1]], **decision)
    assert list(item.assignments.filter(is_overruled=True).values_list("rater")) == [(jon.user.pk,)]
