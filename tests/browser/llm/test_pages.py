from playwright.sync_api import expect

from annotator.models import Endpoint, Token
from tests.cast import url

PHONE = {"width": 360, "height": 740}
FIGURES = {"f1": 0.5, "spread": 0.01, "tokens": 1234567, "cost": 12.5, "seconds": 100}
STRATEGY = {"strategy": "knowledge_examples", "version": 1, "failures": {"cut_off": 2}} | FIGURES
SUMMARISER = {"summariser": "llm", "failures": 3, "rouge_1": 41.5, "rouge_2": 20.1, "rouge_l": 38.2}
RESULTS = {
    "llm.compare_strategies": {"posts": 30, "strategies": [STRATEGY], "models": [FIGURES]},
    "llm.compare_summarisers": {"summarisers": [SUMMARISER | {"bleu_4": 12.3}]},
}


def test_the_pages_fit_a_phone_and_a_reload_makes_no_second_token(study, ada, opens, chat_server):
    Endpoint.objects.create(project=study.project, base_url=chat_server.url, trouble="no_quota")
    for kind, result in RESULTS.items():
        study.jobs.create(kind=kind, state="done", result=result)
    ada.posts("prompt", study, "basic", text="long" * 200)

    page = opens(ada, "team", study, viewport=PHONE)
    for path in (url("prompt_lab", study), url("prompt", study, "basic"), url("llm", study)):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path

    page.goto("/account/")
    page.get_by_text("API tokens", exact=True).click()
    page.get_by_label("What it is for").fill("A script")
    page.get_by_role("button", name="Create a token").dblclick()
    expect(page.get_by_label("Copy it now")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
    assert Token.objects.count() == 1
