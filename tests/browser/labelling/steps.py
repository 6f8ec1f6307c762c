from playwright.sync_api import expect

from annotator.models import Annotation, Prediction


def suggested_post(ada, study, keys, **prediction):
    item = ada.adds_post(
        study, " ".join(f"😀 This is sentence {at} of {len(keys)}." for at in range(len(keys)))
    )
    suggestions = [(unit, key) for unit, own in enumerate(keys) for key in own.split()]
    Prediction.objects.create(
        item=item, source="starter", spans=item.spans, suggestions=suggestions, **prediction
    )
    return item


def presses(page, *keys):
    page.locator("[data-unit][aria-current]").wait_for()
    for key in keys:
        page.keyboard.press(key)


def chosen(page):
    return page.locator("#post .chip:not(.suggested)")


def submits(page):
    page.keyboard.press("Enter")
    expect(page.get_by_text("All done")).to_be_visible()
    return Annotation.objects.latest("pk").choices
