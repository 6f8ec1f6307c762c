import re

import pytest
import requests
from django.test import Client

from annotator.config.services import sign_on_providers
from annotator.models import User
from tests.sign_on_server import SignOnServer

PASSWORD = "a fictional password"
JIA = "jia@example.invalid"
START = "/account/oidc/sso/login/"


@pytest.fixture
def signs_on(jia, settings, monkeypatch):
    jia.user.set_password(PASSWORD)
    jia.user.save()

    def through_provider(client=None, start=START, **claims):
        provider.claims, client = {"sub": "7", "email": JIA} | claims, client or Client()
        back = requests.get(client.get(start).url, allow_redirects=False).headers["Location"]
        return client, client.get(back, follow=True)

    with SignOnServer() as provider:
        for name, value in {"ISSUER": provider.url, "CLIENT_ID": "pathways", "SECRET": "x"}.items():
            monkeypatch.setenv(f"PATHWAYS_OIDC_{name}", value)
        settings.SOCIALACCOUNT_PROVIDERS = sign_on_providers()
        yield through_provider


def who(client):
    page = client.get("/account/")
    return page.context["user"].email if page.status_code == 200 else None


def test_an_address_that_nobody_vouches_for_opens_no_account(signs_on):
    assert START in Client().get("/sign-in/").text
    for claims in (
        {},
        {"email_verified": False},
        {"xms_edov": False},
        {"xms_edov": "0"},
        {"email": None, "preferred_username": JIA, "xms_edov": True},
        {"email": "stranger@example.invalid", "email_verified": True},
    ):
        client, page = signs_on(**claims)
        assert "not connected to an account" in page.text and not who(client)
    assert User.objects.get().check_password(PASSWORD)


@pytest.mark.parametrize("claim", ["email_verified", "xms_edov"])
def test_a_verified_address_opens_its_account_for_one_identity_only(jia, signs_on, claim):
    api = jia.api()
    client, _ = signs_on(**{claim: True})
    assert who(client) == JIA
    # Whoever joined under that address before may have been someone else.
    assert not User.objects.get().has_usable_password()
    assert api.get("/api/v1/projects").status_code == 401
    # Whoever has no password must still be able to meet a project's rule.
    assert "secret" in client.get("/account/second-factor/totp/activate/", follow=True).text

    assert not who(signs_on(sub="8", **{claim: True})[0])
    jia.user.socialaccount_set.update(extra_data={"id_token": {"iss": "https://former.invalid"}})
    assert not who(signs_on(email="stranger@example.invalid")[0])


def test_an_entra_identity_is_connected_once_with_the_password(ada, jia, signs_on):
    client, page = signs_on()
    sign_in = re.search(r'href="(/sign-in/\?next=[^"]+)"', page.text)[1]
    start = client.post(sign_in, {"login": JIA, "password": PASSWORD}).url
    _, page = signs_on(client, start)
    assert not jia.user.socialaccount_set.exists()  # An open login alone is not enough.
    client.post(page.request["PATH_INFO"], {"password": PASSWORD})

    assert who(signs_on(email="renamed@example.invalid")[0]) == JIA
    assert not who(signs_on(sub="8")[0])
    assert "connected already" in signs_on(ada.client, start)[1].text

    client.post("/account/", {"disconnect": ""})
    assert not who(signs_on()[0])
