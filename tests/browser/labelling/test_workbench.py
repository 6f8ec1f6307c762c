import re

from playwright.sync_api import expect

from annotator.actions.labelling.qualifying import require_qualifying
from annotator.models import Annotation
from tests.browser.labelling.steps import presses, submits, suggested_post
from tests.cast import final_labels

KEYS = [
    "a.life",
    "a.social",
    "b.blaming",
    "b.labeling",
    "c.emotional",
    "c.behavioral",
    "d.habitual",
    "d.effective",
]


def test_eight_right_suggestions_take_nine_keys(opens, study, ada, jia):
    item = suggested_post(ada, study, KEYS)
    page = opens(jia, "workbench", study)
    expect(page.locator("#post .words")).to_have_text(item.sentences)
    presses(page, *["Space"] * 8)
    assert submits(page) == set(enumerate(KEYS))


def test_subtypes_are_replaced_by_key_and_a_bare_parent_leads_to_the_likeliest(
    opens, study, ada, jia
):
    scores = {
        "b": 0.9,
        "b.blaming": 0.4,
        "b.labeling": 0.3,
        "b.mental_filter": 0.2,
        "b.magnification": 0.1,
    }
    keys = ["a.life", "a.social b.blaming", "b"]
    suggested_post(ada, study, keys, scores=[{}, {}, scores])
    page = opens(jia, "workbench", study)
    presses(page, "a", "3", "a", "2", "j", "b", "9", "Space", "Space")
    expect(page.locator(".likely span")).to_have_text(
        ["Mental filter", "Labeling", re.compile("Blam")]
    )
    presses(page, "9")
    assert submits(page) == {(0, "a.social"), (1, "a.social"), (1, "b.labeling"), (2, "b.labeling")}


def test_undo_no_label_unsure_and_a_second_subtype(page):
    presses(page, "j", "x", "z", "Enter")
    expect(page.get_by_role("alert").filter(has_text="no answer yet")).to_be_visible()
    expect(page.locator(".unanswered").first).to_be_focused()
    presses(page, "c", "1", "z", "x", "b", "1", "9", "u", "?")
    expect(page.get_by_role("dialog")).to_contain_text("Next or previous sentence")
    presses(page, "Escape")
    assert submits(page) == {(1, "b.all_or_nothing"), (1, "b.labeling")}
    assert Annotation.objects.get().unsure == [1]


def test_a_flat_single_choice_scheme_gets_the_same_screen(opens, ada, jia):
    study = ada.opens_study(jia, scheme="suicide-risk")
    ada.adds_post(study, "A hard week. I will be fine.")
    page = opens(jia, "workbench", study)
    presses(page, "2", "1")
    assert submits(page) == {(0, "low")}


def test_after_ten_posts_one_key_is_still_one_action(opens, study, ada, jia):
    ada.adds_posts(study, *(f"Post {number} begins. It goes on. It ends." for number in range(11)))
    page = opens(jia, "workbench", study)
    for number in range(10):
        presses(page, "x", "x", "x", "Enter")
        expect(page.locator("#post")).to_contain_text(f"Post {number + 1} begins")
    presses(page, "j")
    expect(page.locator("[data-unit]").nth(1)).to_be_focused()
    assert Annotation.objects.count() == 10


def test_a_one_sentence_dispute_is_settled_in_two_keys(opens, study, ada, jia, jon, sara):
    item = ada.adds_post(study, "I failed one exam. I fail at everything. I cried.")
    jia.submits(item, {0: "a.study_work", 1: "b.overgeneralization"})
    jon.submits(item, {0: "a.study_work", 1: "b.labeling"})
    page = opens(sara, "review_item", study, item.pk)
    expect(page.get_by_text("Jia")).to_be_hidden()
    presses(page, "ArrowRight", "Enter")
    expect(page.get_by_text("No dispute is waiting")).to_be_visible()
    assert final_labels(item) == {0: "a.study_work", 1: "b.labeling"}


def test_a_new_rater_practises_fails_passes_and_starts_work(opens, ada, jia, sara):
    study = ada.opens_study(jia, sara)
    for use in ("practice", "qualifying"):
        item = ada.adds_post(study, f"I am a {use} fool.", labels=["b.labeling"])
        sara.posts("gold", study, item.pk, use=use, explanation="A global label of oneself.")
    require_qualifying(study, is_required=True, pass_mark=0.7, actor=sara.user)
    ada.adds_post(study, "This is real work.")
    page = opens(jia, "workbench", study)

    def answers(button, *keys):
        page.get_by_role("button", name=button).click()
        expect(page.locator("[data-unit]")).to_be_focused()
        presses(page, *keys, "Enter")

    page.get_by_role("main").get_by_role("link", name="Practice").click()
    answers("Start practising", "b", "2")
    expect(page.get_by_text("A global label of oneself.")).to_be_visible()
    page.get_by_role("link", name="Continue").click()
    answers("Start the qualifying round", "c")
    expect(page.get_by_text("Not passed yet")).to_be_visible()
    assert jia.claims(study) is None
    answers("Start the qualifying round", "b", "9")
    expect(page.get_by_text("Passed", exact=True)).to_be_visible()
    page.get_by_role("main").get_by_role("link", name="Label posts").click()
    expect(page.locator("#post .words")).to_have_text("This is real work.")
