"""From the first start to a retrained model, with the real server, workers and broker."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.serving import serving

POSTS = """text,split
"I lost my job on Monday. I am a worthless loser. Call me on 13800138000!!",train
我考试没考好……我就是个废物😭,train
Me han despedido. Soy un inútil.,test
My landlord raised the rent. I am a complete idiot.,train
"""
PASSWORD = "correct horse battery"
SLOW = 240_000  # The first run fetches the encoder and fits the starter.


def joins(page, link, name):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("E-mail address").fill(f"{name}@example.invalid")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Join").click()
    return page


def goes(page, name):
    menu = page.get_by_role("navigation", name="Main menu")
    link = menu.get_by_role("link", name=name, exact=True, include_hidden=True)
    link.evaluate("link => link.closest('details')?.setAttribute('open', '')")
    link.click()


def waits_for_job(page, title, count=1):
    goes(page, "Jobs")
    finished = page.locator(".job", has_text=title).filter(has_text="Done")
    for _ in range(SLOW // 500):
        if finished.count() >= count:
            return
        page.wait_for_timeout(500)
        page.reload()
    pytest.fail(f"{title} did not finish")


def labels(page, text, *keys):
    expect(page.locator("#post")).to_contain_text(text)
    for key in [*keys, "Enter"]:
        page.keyboard.press(key)


def test_the_whole_loop(new_page, tmp_path):
    with serving(tmp_path / "home") as (link, origin):
        ada = joins(new_page(origin), link, "Ada")
        assert new_page(origin).goto(link).status == 404
        ada.get_by_label("Project name").fill("First study")
        ada.get_by_role("button", name="Create project").click()
        ada.get_by_role("link", name="Import posts").click()
        ada.get_by_label("File").set_input_files(
            {"name": "posts.csv", "mimeType": "text/csv", "buffer": POSTS.encode()}
        )
        ada.get_by_role("button", name="Upload and preview").click()
        ada.get_by_role("button", name="Import posts").click(timeout=SLOW)
        expect(ada.get_by_role("button", name="Undo this import")).to_be_visible(timeout=SLOW)
        waits_for_job(ada, "Suggesting labels")

        team = {}
        for name, role in (("Jia", "Junior"), ("Jon", "Junior"), ("Sara", "Senior")):
            goes(ada, "Team")
            ada.get_by_label("Role", exact=True).select_option(label=role)
            ada.get_by_role("button", name="Make a link").click()
            team[name] = joins(new_page(origin), ada.locator("#link").input_value(), name)
        jia, jon, sara = team.values()

        expect(jia.locator("#post .suggested").first).to_be_visible()
        expect(jia.locator("#post")).not_to_contain_text("13800138000")
        labels(jia, "I lost my job", "a", "4", "j", "b", "9", "j", "x")
        labels(jon, "I lost my job", "a", "4", "j", "b", "2", "j", "x")
        for junior in (jia, jon):
            labels(junior, "考试", "a", "4", "j", "b", "9")
            expect(junior.get_by_text("used to test the model")).to_be_visible()
            labels(junior, "despedido", "a", "4", "j", "b", "9")
            expect(junior.locator("#post")).to_contain_text("landlord")

        goes(sara, "Review")
        sara.get_by_role("link", name="Start · 1").click()
        expect(sara.locator("tr.differs")).to_have_text(re.compile("worthless loser"))
        expect(sara.locator("tr.differs")).to_be_focused()
        sara.keyboard.press("ArrowLeft")
        sara.keyboard.press("Enter")
        expect(sara.get_by_text("No dispute is waiting")).to_be_visible()
        goes(sara, "Summaries")
        sara.get_by_role("link", name="All final posts").click()
        sara.get_by_role("link", name="I lost my job").click()
        expect(sara.locator(".part")).to_have_count(4)
        expect(sara.locator(".part.root-b .statement")).to_have_text(
            "I am a worthless loser.", timeout=SLOW
        )

        goes(ada, "Export")
        ada.get_by_label("Format").select_option("jsonl")
        ada.get_by_role("button", name="Export").click()
        with ada.expect_download() as download:
            ada.get_by_role("link", name="Download").click()
        rows = [json.loads(line) for line in download.value.path().read_text().splitlines()]
        assert len(rows) == 3
        assert [unit["labels"] for unit in rows[0]["units"]] == [
            ["a.study_work"],
            ["b.labeling"],
            [],
        ]

        goes(ada, "Models")
        ada.get_by_role("button", name="Retrain").click()
        expect(ada.get_by_text("F1 on the test split")).to_be_visible(timeout=SLOW)
        for confirmation in ada.get_by_label("Use it anyway").all():
            confirmation.check()
        ada.get_by_role("button", name="Put in use").click()
        expect(ada.get_by_text("This model is now in use.")).to_be_visible()
        waits_for_job(ada, "Suggesting labels", count=2)
        goes(ada, "Jobs")
        job = ada.locator(".job", has_text="Suggesting labels").first
        expect(job).to_contain_text("Posts: 1")
