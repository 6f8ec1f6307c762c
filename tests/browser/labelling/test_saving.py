"""The workbench, the desk and their dialogs through a stale tab, a double click, a reload and a cut."""

from contextlib import contextmanager

from playwright.sync_api import expect

from annotator.actions.labelling.questions import accept_breaks
from annotator.actions.studies.guide import publish_draft, retire_label
from annotator.models import Annotation, Assignment, Flag, Post, Question
from tests.browser.labelling.steps import chosen, presses, submits
from tests.cast import final_labels

POST = "I failed my exam today and I am totally worthless. Zorblat says so too."


@contextmanager
def cut_off(page, *, loses_only_replies=False):
    """Pages still load, so that a reload can be tried while nothing can be sent."""

    def fail(route):
        if route.request.method != "POST":
            return route.fallback()
        if loses_only_replies:
            route.fetch()
        return route.abort()

    page.route("**/studies/**", fail)
    yield
    page.unroute("**/studies/**", fail)


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def button(page, name):
    return page.get_by_role("button", name=name)


def is_saved(page):
    expect(page.locator("#status")).to_have_text("Draft saved")


def test_labels_through_a_reload_a_second_tab_a_cut_and_a_double_click(page, opens, jia):
    for key in "abc":
        presses(page, key)
        page.reload()
    expect(chosen(page)).to_have_count(3)
    presses(page, "x")
    is_saved(page)

    other = second_tab(page)
    presses(other, "d", "2")
    is_saved(other)
    presses(page, "c", "1")
    expect(page.locator("#problem")).to_contain_text("another tab")
    expect(page.locator(".rival .chip")).to_have_text(["DEffective disputation", "BBelief"])
    button(page, "Keep mine").click()
    is_saved(page)
    presses(other, "u")
    button(other, "Use the other tab").click()
    expect(chosen(other)).to_contain_text(["No label", "Belief", "Emotional"])
    other.close()

    with cut_off(page):
        presses(page, "c", "2", "Enter")
        expect(page.locator("#problem")).to_contain_text("Not saved")
        page.reload()
        expect(page.locator("#status")).to_have_text("Not saved")
        expect(chosen(page)).to_contain_text(["No label", "Belief", "Behavioral"])
    jia.client.logout()
    presses(page, "Enter")
    expect(page.locator("#problem")).to_contain_text("signed out")
    opens.sign_in(page, jia)
    with cut_off(page, loses_only_replies=True):
        button(page, "Try again").click()
        expect(page.locator("#problem")).to_contain_text("did not answer")
    button(page, "Submit").dblclick()
    expect(page.get_by_text("All done")).to_be_visible()
    assert Annotation.objects.get().choices == {(1, "b"), (1, "c.behavioral")}


def test_each_dialog_through_a_cut_a_reload_a_split_and_a_double_click(
    opens, study, ada, jia, sara
):
    item, _ = ada.adds_posts(study, POST, "The next post.")
    page = opens(jia, "workbench", study)
    unsent = page.locator("[data-outbox] .notice")
    presses(page, "a", "4", "b", "9", "/")
    with cut_off(page, loses_only_replies=True):
        page.locator("#breaks").get_by_role("button", name="and").dblclick()
        expect(unsent).to_have_count(1)
    with cut_off(page):
        presses(page, "j", "!", "q")
        page.keyboard.type("Who says")
        page.reload()
        presses(page, "j", "q", "End")
        page.keyboard.type(" so?")
        page.locator("#ask").get_by_role("button", name="Send").dblclick()
        page.locator("#post .words").last.dblclick(position={"x": 20, "y": 18})
        presses(page, "#")
        page.reload()
        expect(unsent).to_contain_text(["break", "escalation", "Who says so?", "mask"])
        accept_breaks(Question.objects.get(), actor=sara.user)
    button(page, "Send now").first.click()
    expect(unsent).to_have_count(0)
    assert Flag.objects.get().sentences == [[51, 71]]
    assert [one.span for one in Question.objects.order_by("pk")] == [[0, 50], [51, 71]]
    assert "Zorblat" not in Post.objects.get(pk=item.post_id).text

    presses(page, "x")
    expect(page.get_by_text("changed the sentence breaks")).to_be_visible()
    page.reload()
    presses(page, "Enter")
    expect(page.locator(".unanswered .suggested")).to_have_count(4)
    assert not Annotation.objects.exists()

    stale = second_tab(page)
    with cut_off(page):
        presses(page, "s", "Enter")
        expect(page.locator("#problem")).to_contain_text("Not saved")
    presses(page, "s")
    button(page, "Another reason").dblclick()
    expect(page.locator("#post")).to_contain_text("The next post.")
    assert Assignment.objects.get(status="skipped").item == item
    presses(stale, "x")
    expect(stale.locator("#problem")).to_contain_text("You skipped this post")


def test_a_guide_published_under_an_open_post_is_shown_before_anything_is_stored(page, study, sara):
    presses(page, "Space", "Space")
    is_saved(page)
    retire_label(study, "a.life", ["a.symptom"], actor=sara.user)
    publish_draft(study, "", actor=sara.user)
    presses(page, "Enter")
    expect(page.get_by_text("The guide changed while this post was open")).to_be_visible()
    assert not Annotation.objects.exists()
    presses(page, "Space")
    assert submits(page) == {(0, "a.symptom"), (1, "a.social"), (1, "b.blaming")}
    assert Annotation.objects.get().scheme.version == 2


def test_the_desk_through_a_reload_a_colleague_a_cut_and_a_double_click(
    opens, study, ada, jia, jon, sara
):
    item = ada.adds_post(study, POST)
    jia.submits(item, {0: "a", 1: "c"})
    jon.submits(item, {0: "b", 1: "d"})
    page = opens(sara, "review_item", study, item.pk)
    decisions = page.locator("#desk .chips .chip:not(.suggested) b")
    presses(page, "j", "ArrowLeft", "n")
    page.keyboard.type("Two things at once.")
    presses(page, "Escape", "k", "k", "/")
    with page.expect_navigation():
        page.locator("#breaks").get_by_role("button", name="and").click()
    presses(page, "ArrowLeft", "ArrowRight")
    page.reload()
    expect(decisions).to_have_text(["A", "B", "C"])
    expect(page.locator("#note")).to_have_value("Two things at once.")

    stale = second_tab(page)
    ada.decides(item, {0: "a", 1: "b", 2: "d"})
    presses(page, "Enter")
    button(page, "Show what changed").click()
    expect(page.get_by_text("This post changed after you began")).to_be_visible()
    expect(page.locator("#desk .suggested b")).to_have_text(["C"])
    presses(page, "Space")
    with cut_off(page, loses_only_replies=True):
        presses(page, "Enter")
        expect(page.locator("#problem")).to_contain_text("Not saved")
    with page.expect_navigation():
        button(page, "Make final").dblclick()
    with stale.expect_navigation():
        button(stale, "set aside").click()
    assert final_labels(item) == {0: "a", 1: "b", 2: "c"}
    assert [one.note for one in item.annotations.filter(author=sara.user)] == [
        "Two things at once."
    ]
