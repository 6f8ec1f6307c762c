import os

from axe_playwright_python.sync_playwright import Axe

from tests.cast import work_off
from tests.web.tour import JUNIORS_PAGES, furnish, pages_among

RULES = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "resultTypes": ["violations"],
}


def test_axe_finds_nothing_serious_on_any_page_in_light_or_dark(opens, study, ada, jia, jon, sara):
    urls = pages_among(furnish(study, ada, jia, jon, sara), ada, jia)
    pages = {person: opens(person, "dashboard", study) for person in (ada, jia)}
    axe, found = Axe(), []
    for name, path in urls.items():
        page = pages[jia if name in JUNIORS_PAGES else ada]
        assert page.goto(path).status == (404 if name == "join-gone" else 200), name
        page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        for scheme, rules in (("light", RULES), ("dark", RULES | {"runOnly": ["color-contrast"]})):
            page.emulate_media(color_scheme=scheme)
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=f"{folder}/{scheme}-{name}.png", full_page=True)
            violations = axe.run(page, options=rules).response["violations"]
            found += [
                (name, scheme, one["id"], one["nodes"][0]["html"][:120])
                for one in violations
                if one["impact"] in ("serious", "critical")
            ]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
    assert not found, "\n".join(map(str, found))


def test_a_pathway_prints_on_one_page_marked_as_a_draft(opens, study, ada, jia, jon, sara):
    item = ada.adds_post(
        study,
        " ".join(f"This is sentence number {n} of a post of ordinary length." for n in range(12)),
    )
    for junior in (jia, jon):
        junior.submits(
            item,
            {
                unit: ("a.life", "b.labeling", "c.emotional", "d.effective")[unit % 4]
                for unit in range(12)
            },
        )
    work_off()
    page = opens(sara, "pathway", study, item.pk)
    page.emulate_media(media="print")
    assert page.locator(".head .draft").is_visible() and not page.locator(".side").is_visible()
    assert page.pdf(format="A4").count(b"/Type /Page\n") == 1
