"""Flags and timelines, from the file to the decision."""

import io
import json
import os
import zipfile

from axe_playwright_python.sync_playwright import Axe
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotator.actions.triage.settings import configure_project
from annotator.models import Annotation, Flag, Post
from tests.cast import final_labels, url, work_off

SUBJECT = [
    "Hoy he salido a correr, qué buen día.",
    "Llevo semanas sin dormir. Nunca hago nada bien.",
    "Ya no le veo sentido a nada, soy un inútil y quiero morirme.",
]


def looks_right(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")
    violations = Axe().run(page).response["violations"]
    assert [one["id"] for one in violations if one["impact"] in ("serious", "critical")] == []


def uploads(page, name, content):
    page.get_by_label("File", exact=True).set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    )
    for button in ("Upload and preview", "Import posts"):
        with page.expect_navigation():
            page.get_by_role("button", name=button).click()
        work_off(models=True)
        expect(page.locator(".job[hx-get]")).to_have_count(0)  # The page reloads itself.


def test_a_flag_from_import_to_outcome(opens, study, ada, jia, jon, sara):
    configure_project(
        study.project, is_live=True, protocol="Call the clinician on duty.", actor=ada.user
    )
    posts = "text,author\nThe zorblat clinic turned me away. I am going to kill myself tonight.,kit\n今天天气不错，挺开心的。,lee\n"
    uploads(opens(ada, "imports", study), "posts.csv", posts.encode())

    page = opens(jia, "workbench", study, meets_notices=True)
    expect(page.get_by_role("heading", name="Before you read this one")).to_be_visible()
    assert "tonight" not in page.inner_text("body")
    looks_right(page, "notice")
    page.keyboard.press("Escape")
    expect(page.locator("#post")).to_contain_text("天气")
    page.keyboard.press("!")
    expect(page.locator("#status")).to_contain_text("triage queue")

    page = opens(jon, "workbench", study, meets_notices=True)
    page.get_by_label("Do not ask again").check()
    page.get_by_role("button", name="Open it").click()
    page.reload()
    expect(page.locator("#post")).to_contain_text("tonight")
    # Signing in gives a new token, and the choice was made under the old one.
    page.context.clear_cookies(name="csrftoken")
    page.reload()
    page.get_by_role("button", name="Open it").click()
    page.keyboard.press("a")
    page.locator("#post .words").first.dblclick(position={"x": 70, "y": 8})
    page.keyboard.press("#")
    expect(page.locator("#post .mask")).to_have_text("█" * 7)
    expect(page.locator("#post .chip:not(.suggested)")).to_have_count(1)

    page = opens(sara, "start", study)
    expect(page.locator("[data-count-url]")).to_have_text("2")
    looks_right(page, "triage")
    page.get_by_role("link", name="kill myself tonight").click()
    expect(page.get_by_text("Call the clinician on duty.")).to_be_visible()
    page.get_by_label("High risk").check()
    page.get_by_role("button", name="Acknowledge").click()
    expect(page.get_by_role("button", name="Acknowledge")).to_have_count(0)
    expect(page.get_by_label("High risk")).to_be_checked()
    page.get_by_label("Passed on").check()
    page.get_by_label("What was done").fill("Called at once.")
    looks_right(page, "flag")
    page.get_by_role("button", name="Record the outcome").click()
    expect(page.get_by_text("The outcome is recorded.")).to_be_visible()
    expect(page.locator("[data-count-url]")).to_have_text("1")
    flag = Flag.objects.get(state="closed")
    assert (flag.rating, flag.outcome, flag.handled_by) == ("high", "referred", sara.user)


def test_a_spanish_timeline_from_subject_files_to_an_adjudicated_label(opens, ada, jia, jon, sara):
    study = ada.opens_study(jia, jon, sara, scheme="suicide-risk-timeline")
    messages = [
        {"id_message": n, "message": text, "date": f"2021-02-0{n + 1} 22:10:05"}
        for n, text in enumerate(SUBJECT)
    ]
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("subject7.json", json.dumps(messages[::-1]))
        archive.writestr(
            "subject8.json", json.dumps([messages[0] | {"message": "Me encanta el fútbol."}])
        )
    uploads(opens(ada, "imports", study), "subjects.zip", content.getvalue())
    Post.objects.update(split="train")
    item = study.items.earliest("pk")

    for junior, keys in ((jia, "jm"), (jon, "jjm")):
        type(junior.user).objects.filter(pk=junior.user.pk).update(language="es")
        page = opens(junior, "workbench", study)
        expect(page.locator(".messages .prose")).to_have_text(SUBJECT)
        assert (
            page.locator(".course circle:not(.distortion)").count() == 3
            and page.locator(".course .distortion").count()
        )
        if junior is jia:  # The reason must outlast the draft that is saved a moment later.
            page.locator("#palette [data-key=high]").click()
            page.locator('[data-action="submit"]').click()
            expect(page.locator("#problem")).to_contain_text("primer mensaje")
            page.wait_for_timeout(1500)
            expect(page.locator("#problem")).to_be_visible()
        page.keyboard.type(keys)
        looks_right(page, "timeline")
        page.keyboard.press("Enter")
        expect(page.locator(".messages")).not_to_contain_text("correr")

    page = opens(sara, "review_item", study, item.pk)
    expect(page.locator(".messages li").nth(1)).to_contain_text("Rater 1")
    page.keyboard.press("ArrowLeft")
    looks_right(page, "timeline-desk")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No dispute is waiting")).to_be_visible()
    assert (
        final_labels(item) == {0: "high"}
        and Post.objects.get(pk=item.final.onset).text == SUBJECT[1]
    )
    page.goto(url("post", study, item.pk))
    expect(page.locator(".messages li").nth(1)).to_contain_text("Final")
    looks_right(page, "timeline-post")


def test_a_break_is_suggested_and_an_idle_page_is_covered_with_its_work_kept(
    opens, study, ada, jia
):
    ada.adds_post(study, "今天天气不错，挺开心的。")
    page = opens(jia, "dashboard", study)
    page.evaluate(
        "sessionStorage.working = JSON.stringify({since: Date.now() - 50 * 60000, last: Date.now()})"
    )
    page.clock.install()
    page.goto(url("workbench", study))
    expect(page.locator("#break")).to_be_visible()
    page.keyboard.press("a")
    expect(page.locator("#status")).to_have_text("Draft saved")
    Session.objects.all().delete()
    page.clock.fast_forward("31:00")
    expect(page.locator("#idle")).to_be_visible()
    opens.sign_in(page, jia)
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("#idle")).to_be_hidden()
    page.locator('[data-action="submit"]').click()
    expect(page.get_by_text("All done")).to_be_visible()
    assert Annotation.objects.get().choices == {(0, "a")}
