import docx
from playwright.sync_api import expect

from annotator.models import Study
from tests.cast import work_off

CODEBOOK = "Name\tDefinition\nMoney\tRent, debts or bills.\nHealth\tIllness or pain.\n"
SPREADSHEET = "text,label,clinic\n" + "".join(
    f"Worry number {n}.,{'Money' if n < 16 or n > 37 else 'Health'},{'North' if n < 20 else 'South'}\n"
    for n in range(40)
)


def test_from_a_codebook_and_a_spreadsheet_to_a_report(ada, opens, tmp_path):
    page = opens(ada, "dashboard", ada.opens_study(), viewport={"width": 390, "height": 844})
    page.goto("/projects/new/")
    page.get_by_role("link", name="Design your own labels").click()
    page.get_by_label("Paste your codebook").fill(CODEBOOK)
    page.get_by_role("button", name="Add these labels").click()
    page.get_by_role("button", name="Add a label").click()
    page.get_by_role("group", name="Label 3").get_by_label("Name").fill("Family")
    expect(page.locator("#palette")).to_contain_text("Family")
    page.get_by_label("Project name").fill("Worries")
    page.get_by_role("button", name="Create project").click()
    expect(page.get_by_role("link", name="Import posts")).to_be_visible()

    ada.imports(Study.objects.get(project__name="Worries"), SPREADSHEET.encode(), "posts.csv")
    work_off()
    page.reload()
    page.get_by_role("main").get_by_role("link", name="Findings").click()
    page.get_by_role("link", name="Groups").click()
    page.get_by_role("link", name="Choose the variables").click()
    page.get_by_label("clinic").check()
    page.get_by_role("button", name="Save").click()
    said = "“Money” is in 80.0% of posts in “North”, against 10.0% in “South”."
    expect(page.get_by_text(said)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    with page.expect_download() as download:
        page.get_by_role("link", name="Word report").click()
    download.value.save_as(tmp_path / "report.docx")
    assert said in [
        paragraph.text for paragraph in docx.Document(tmp_path / "report.docx").paragraphs
    ]
