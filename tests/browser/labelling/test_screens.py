"""A long post, read and labelled on each size of screen, with a Chinese input method on."""

import os

from playwright.sync_api import expect

from annotator.models import Annotation, User
from tests.browser.labelling.steps import chosen
from tests.cast import final_labels, url

SIZES = [(360, 740), (390, 844), (820, 1180), (1366, 768)]
POSTS = {
    "en": "I failed my exam today and I am totally worthless. Mail me at kim@example.org. "
    + "Everyone else in the class seems to manage, and I know that I never will. " * 10,
    "zh-hans": "今天考试又没过，我就是个废物。"
    + "别人都做得到，只有我永远不行，想到这里就哭了一个下午。" * 11,
}
IS_READABLE = """row => {
    const [box, tools] = [row, document.querySelector(".tools")].map(e => e.getBoundingClientRect());
    return box.top >= 0 && box.bottom <= tools.top + 1 && tools.bottom <= innerHeight + 1
        && tools.height < innerHeight / 2 && document.documentElement.scrollWidth <= innerWidth;
}"""


def is_readable(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/labelling-{name}-{page.viewport_size['width']}.png")
    return page.locator("[data-unit][aria-current]").evaluate(IS_READABLE)


def composes(page, spelling, words):
    """Through Chromium's own input method interface, with the keys that pick a candidate."""
    session = page.context.new_cdp_session(page)
    at = len(spelling)
    session.send(
        "Input.imeSetComposition", {"text": spelling, "selectionStart": at, "selectionEnd": at}
    )
    for key in ("1", " ", "Enter", "Escape"):
        session.send(
            "Input.dispatchKeyEvent",
            {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229},
        )
    session.send("Input.insertText", {"text": words})


def test_a_post_is_read_labelled_and_reviewed_at_every_size(opens, study, ada, jia, jon, sara):
    items = ada.adds_posts(
        study, *({"text": text, "id": n} for n, text in enumerate([*POSTS.values()] * 2))
    )
    for item in items:
        jon.submits(item, {0: "b.overgeneralization"})
    page = opens(jia, "my_work", study, has_touch=True)
    desk = opens(sara, "my_work", study, has_touch=True)
    for item, (width, height), language in zip(items, SIZES, [*POSTS] * 2, strict=True):
        User.objects.update(language=language)
        for one in (page, desk):
            one.set_viewport_size({"width": width, "height": height})
        page.goto(url("workbench", study))
        expect(page.locator("#post .words")).to_have_count(len(item.spans))
        assert is_readable(page, "start")
        for key in ("a", "a.study_work", "b", "b.labeling"):
            page.locator(f'[data-key="{key}"]').tap()
            assert is_readable(page, "subtypes")
        page.locator('[data-action="accept"]').tap()
        for _ in item.spans[1:]:
            page.keyboard.press("x")
        assert is_readable(page, "end")
        page.keyboard.press("n")
        composes(page, "buqueding", "不确定")
        expect(page.locator("#note")).to_be_focused()
        expect(chosen(page)).to_have_count(len(item.spans) + 1)
        with page.expect_response("**/submit/"):
            page.locator('[data-action="submit"]').tap()
        answer = Annotation.objects.get(item=item, author=jia.user)
        assert (answer.choices, answer.note) == ({(0, "a.study_work"), (0, "b.labeling")}, "不确定")

        desk.goto(url("review_item", study, item.pk))
        desk.locator("[data-side]").first.tap()
        assert is_readable(desk, "desk")
        with desk.expect_navigation():
            desk.locator('[data-action="submit"]').tap()
        assert final_labels(item) == {0: "b.overgeneralization"}
