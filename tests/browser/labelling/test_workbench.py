import pytest
from playwright.sync_api import expect

from annotator.models import Annotation, Assignment, Prediction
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


def suggested_post(ada, study, keys):
    item = ada.adds_post(
        study, " ".join(f"😀 This is sentence {at} of {len(keys)}." for at in range(len(keys)))
    )
    suggestions = [(unit, key) for unit, own in enumerate(keys) for key in own.split()]
    Prediction.objects.create(
        item=item, source="starter", spans=item.spans, suggestions=suggestions
    )
    return item


def presses(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def chosen(page):
    return page.locator("#post .chip:not(.suggested)")


def submits(page):
    page.keyboard.press("Enter")
    expect(page.get_by_text("All done")).to_be_visible()
    return Annotation.objects.latest("pk").choices


@pytest.fixture
def page(opens, study, ada, jia):
    suggested_post(ada, study, ["a.life", "a.social b.blaming"])
    return opens(jia, "workbench", study)


def test_eight_right_suggestions_take_nine_keys(opens, study, ada, jia):
    item = suggested_post(ada, study, KEYS)
    page = opens(jia, "workbench", study)
    expect(page.locator("#post .words")).to_have_text(item.sentences)
    presses(page, *["Space"] * 8)
    expect(page.locator("#pathway li")).to_have_count(8)
    assert submits(page) == set(enumerate(KEYS))


def test_a_wrong_subtype_is_replaced_in_three_keys_keeping_the_other_suggestion(page):
    presses(page, "Space", "b", "9", "Space")
    assert submits(page) == {(0, "a.life"), (1, "a.social"), (1, "b.labeling")}


def test_a_correction_is_not_undone_by_space_and_survives_a_reload(page):
    presses(page, "b", "9", "Space")
    expect(page.locator("#status")).to_have_text("Draft saved")
    page.reload()
    expect(chosen(page)).to_have_text(["BLabeling"])


def test_undo_no_label_unsure_and_a_second_subtype(page):
    presses(page, "c", "1", "z", "x", "b", "1", "9", "u", "?")
    expect(page.get_by_role("dialog")).to_contain_text("Next or previous sentence")
    presses(page, "Escape")
    assert submits(page) == {(1, "b.all_or_nothing"), (1, "b.labeling")}
    assert Annotation.objects.get().unsure == [1]


def test_touch_does_it_all(opens, study, ada, jia):
    suggested_post(ada, study, ["a.life", "a.social"])
    page = opens(jia, "workbench", study, has_touch=True, viewport={"width": 820, "height": 1100})
    page.locator("#post .suggested").first.tap()
    page.locator("#post .words").last.tap()
    page.locator('[data-key="c.emotional"]').tap()
    page.get_by_role("button", name="Submit").tap()
    expect(page.get_by_text("All done")).to_be_visible()
    assert Annotation.objects.get().choices == {(0, "a.life"), (1, "c.emotional")}


def test_a_flat_single_choice_scheme_gets_the_same_screen(opens, ada, jia):
    study = ada.opens_study(jia, scheme="suicide-risk")
    ada.adds_post(study, "A hard week. I will be fine.")
    page = opens(jia, "workbench", study)
    presses(page, "2", "1")
    assert submits(page) == {(0, "low")}


def test_submitting_points_to_unanswered_sentences(page):
    presses(page, "j", "x", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("no answer yet")
    expect(page.locator(".unanswered")).to_be_focused()
    assert not Annotation.objects.exists()


def test_typing_in_a_field_or_an_input_method_changes_nothing(page):
    presses(page, "n", "a", "1", "Escape")
    expect(page.locator("#note")).to_have_value("a1")
    expect(chosen(page)).to_have_count(0)
    presses(page, "x", "x")
    for key in ("Enter", " ", "1", "b"):
        for composing in ({"isComposing": True}, {"keyCode": 229}):
            page.locator("[aria-current=true]").dispatch_event(
                "keydown", {"key": key, "bubbles": True} | composing
            )
    expect(page.locator("#status")).to_have_text("Draft saved")
    expect(chosen(page)).to_have_text(["No label"] * 2)
    assert not Annotation.objects.exists()


def test_after_ten_posts_one_key_is_still_one_action(opens, study, ada, jia):
    ada.adds_posts(study, *(f"Post {number} begins. It goes on. It ends." for number in range(11)))
    page = opens(jia, "workbench", study)
    for number in range(10):
        presses(page, "x", "x", "x", "Enter")
        expect(page.locator("#post")).to_contain_text(f"Post {number + 1} begins")
    presses(page, "j")
    expect(page.locator("[data-unit]").nth(1)).to_be_focused()
    assert Annotation.objects.count() == 10


@pytest.mark.parametrize(
    "failure",
    [lambda route: route.abort(), lambda route: route.fulfill(status=500, body="<h1>Oops</h1>")],
    ids=["offline", "500"],
)
def test_a_failed_save_says_so_keeps_the_choices_over_a_reload_and_retries(page, failure):
    page.route("**/label/*/*/", failure)
    presses(page, "c", "1", "j", "x", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    page.reload()
    expect(chosen(page)).to_have_count(2)
    expect(page.locator("#status")).to_have_text("Not saved")

    page.unroute("**/label/*/*/")
    expect(page.locator("#status")).to_have_text("Draft saved")
    assert Assignment.objects.get(rater__name="Jia").draft["labels"] == [["c.emotional"], []]


def test_an_expired_login_keeps_the_page_and_the_choices(page, opens, jia):
    jia.client.logout()
    presses(page, "c", "1", "j", "x", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("signed out")
    expect(chosen(page)).to_have_count(2)
    opens.sign_in(page, jia)
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("All done")).to_be_visible()
    assert Annotation.objects.get().choices == {(0, "c.emotional")}


def test_a_stale_tab_shows_the_conflict_and_the_newer_work_stands(page):
    newer = page.context.new_page()
    newer.goto(page.url)
    presses(newer, "d", "2")
    expect(newer.locator("#status")).to_have_text("Draft saved")
    presses(page, "c", "1")
    expect(page.get_by_role("alert")).to_contain_text("another tab")
    page.get_by_role("button", name="Load the newer work").click()
    expect(chosen(page)).to_have_text(["DEffective disputation"])


def test_a_label_retired_meanwhile_is_flagged_and_can_be_replaced(page, study, sara):
    presses(page, "Space", "Space")
    sara.posts("guide_label", study, "a.life", retire="")
    sara.posts("guide_draft", study)
    presses(page, "Enter")
    expect(page.locator(".retired")).to_contain_text("a.life")
    expect(page.get_by_role("alert")).to_contain_text("not in the current guide")
    presses(page, "a", "1")
    assert submits(page) == {(0, "a.symptom"), (1, "a.social"), (1, "b.blaming")}


def test_asking_and_skipping_by_keyboard(page):
    presses(page, "q")
    page.keyboard.type("Is this an event?")
    presses(page, "Tab", "Enter")
    expect(page.locator("#status")).to_contain_text("Sent to the seniors")
    presses(page, "s", "Enter")
    expect(page.get_by_text("All done")).to_be_visible()
    assert Assignment.objects.get(rater__name="Jia").skip_reason == "distressing"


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
    study = ada.opens_study(jia, sara, requires_pass=True)
    for use in ("practice", "qualifying"):
        item = ada.adds_post(study, f"I am a {use} fool.", labels=["b.labeling"])
        sara.posts("gold", study, item.pk, use=use, explanation="A global label of oneself.")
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
    expect(page.locator("#post")).to_have_text("This is real work.")
