from playwright.sync_api import expect

from annotator.models import Prediction
from annotator.pipelines.pathways.chaining import add_chains
from tests.cast import url, work_off

SENTENCES = {
    "I failed my chemistry exam.": "a.study_work",
    "My girlfriend left me last week.": "a.emotional",
    "Nobody will ever love me again.": "b.overgeneralization",
    "I am too stupid for university.": "b.labeling",
    "I cried all night.": "c.emotional",
}


def presses(page, *keys):
    page.locator("[data-unit][aria-current]").wait_for()
    for key in keys:
        page.keyboard.press(key)


def beliefs(page):
    return page.locator(".chain .root-b .statement")


def test_a_two_chain_post_goes_from_suggestion_through_a_dispute_to_a_signed_picture(
    opens, study, ada, jia, jon, sara
):
    texts = list(SENTENCES)
    item = ada.adds_post(study, " ".join(texts))
    labels = list(enumerate(SENTENCES.values()))
    suggestion = Prediction(item=item, source="starter", spans=item.spans, suggestions=labels)
    add_chains(study, [item], [suggestion])
    suggestion.save()

    # Jia takes the suggested chains, and shares the tears between them.
    page = opens(jia, "workbench", study)
    expect(page.locator(".chain")).to_have_count(1)
    presses(page, *["Space"] * 5, ";")
    expect(beliefs(page)).to_have_text([texts[3], texts[2]])
    presses(page, ",", ".", "z")
    expect(page.locator(".chain-badges b").last).to_have_text("1 + 2")
    page.reload()
    expect(page.locator(".chain .root-c .statement")).to_have_text([texts[4]] * 2)
    presses(page, "Enter")
    expect(page.get_by_text("All done")).to_be_visible()

    # Jon makes his own, by key and by dragging, and leaves the tears with the exam.
    page = opens(jon, "workbench", study)
    expect(page.locator(".chain")).to_have_count(1)
    presses(page, "Space", ".", *["Space"] * 4)
    rows = page.locator("[data-unit]")
    rows.nth(2).locator(".chain-badges").drag_to(rows.nth(1))
    expect(page.locator(".chain-badges b")).to_have_text(["1", "2", "2", "1", "1"])
    presses(page, "Enter")
    expect(page.get_by_text("All done")).to_be_visible()

    item.refresh_from_db()
    assert item.dispute == "chains"
    page = opens(sara, "review_item", study, item.pk)
    presses(page, "Enter")
    expect(page.locator("#chains .error")).to_contain_text("chains differ")
    expect(page.locator("[data-unit]").last.locator(".chain-side b")).to_have_text(["1 + 2", "1"])
    presses(page, ";")
    expect(page.locator(".chain .root-c .statement")).to_have_count(2)
    page.get_by_role("button", name="Make final").click()
    expect(page.get_by_text("No dispute is waiting")).to_be_visible()
    item.refresh_from_db()
    assert item.final.chains == [[0, 3, 4], [1, 2, 4]]

    # What is typed in one part outlives the signing of the others, and is not what gets signed.
    work_off()
    page.goto(url("pathway", study, item.pk))
    last, signs = page.locator("#part-1-c"), page.get_by_role("button", name="Sign", exact=True)
    last.get_by_text("Edit", exact=True).click()
    last.get_by_role("textbox").fill("Half a thought")
    for left in range(5, 0, -1):
        expect(page.locator(".part .tag.signed")).to_have_count(5 - left)
        expect(signs).to_have_count(left)
        signs.first.click()
    expect(page.locator(".part .tag.signed")).to_have_count(5)
    expect(last.get_by_role("textbox")).to_have_value("Half a thought")
    last.get_by_role("button", name="Discard it").click()
    signs.click()
    expect(page.locator(".head .signed")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="SVG").click()
    picture = download.value.path().read_text()
    assert all(words in picture for words in ["Signed: Sara", "Chain 2", "not disputed", *texts])


def test_a_correction_redraws_a_quick_pathway(opens, study, jia):
    page = opens(jia, "workbench", study)
    page.goto("/quick-pathway/")
    page.get_by_role("textbox").fill("I lost my job today. Thanks for reading.")
    page.get_by_role("button", name="Draft a pathway").click()
    row = page.get_by_role("group", name="Thanks for reading.")
    row.get_by_label("Add a label").select_option("d.habitual")
    expect(page.locator(".part.root-d .statement")).to_have_text("Thanks for reading.")
    row.get_by_label("Chain").select_option("new")
    expect(page.locator(".chain")).to_have_count(2)
