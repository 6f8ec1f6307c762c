import html
import re

from annotator.models import Token
from tests.cast import url


def shown(person, path):
    """What a browser would send back unchanged, for a page whose form has only plain fields."""
    response = person.client.get(path)
    saw = html.unescape(re.search('name="saw" value="(.*?)"', response.text)[1])
    fields = {field.name: field.value() for field in response.context["form"]}
    return {name: value for name, value in fields.items() if value is not None} | {"saw": saw}


def test_a_form_that_arrives_twice_is_acted_on_once(ada):
    form = {"token": "", "token-name": "a", "token-scope": "read", "token-days": 30}
    for sending in ("a" * 16, "a" * 16, "b" * 16):
        assert ada.client.post("/account/", form | {"sending": sending}).status_code < 400
    assert Token.objects.count() == 2


def test_a_stale_page_keeps_a_colleagues_change_and_shows_a_clash(study, ada):
    path = url("safeguards", study)
    stale = shown(ada, path)
    ada.client.post(path, stale | {"protocol": "Call the duty line.", "daily_cap": 7})

    assert ada.client.post(path, stale | {"break_minutes": 20}).status_code == 302
    study.project.refresh_from_db()
    project = study.project
    assert (project.protocol, project.daily_cap, project.break_minutes) == (
        "Call the duty line.",
        7,
        20,
    )

    clash = ada.client.post(path, stale | {"protocol": "Tell Sara."})
    assert "changed to “Call the duty line.”" in clash.text and "Tell Sara." in clash.text
    project.refresh_from_db()
    assert project.protocol == "Call the duty line."
