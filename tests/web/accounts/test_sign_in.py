import re
import time
from datetime import timedelta

import pytest
import requests
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from annotator.actions.triage.settings import configure_project
from annotator.config.services import sign_on_providers
from annotator.models import Event, User
from tests.cast import url
from tests.sign_on_server import SignOnServer

PASSWORD = "a fictional password"


@pytest.fixture(autouse=True)
def _password(jia):
    jia.user.set_password(PASSWORD)
    jia.user.save()
    jia.client.force_login(jia.user)


def signs_in(password=PASSWORD, client=None):
    client = client or Client()
    return client, client.post(
        "/sign-in/", {"login": "JIA@example.invalid", "password": password}, follow=True
    )


def is_in(client):
    return client.get("/account/").status_code == 200


def test_guessing_is_cut_short_and_audited(study):
    assert is_in(signs_in()[0])
    for _ in range(5):
        signs_in("wrong")
    client, page = signs_in()
    assert "Too many" in page.text and not is_in(client)
    verbs = list(Event.objects.filter(project_id=study.project_id).values_list("verb", flat=True))
    assert verbs.count("account.sign_in_failed") == 5 and "account.signed_in" in verbs


@pytest.mark.parametrize("way", ["mail", "owner"])
def test_a_password_link_works_once(way, ada, jia, settings, mailoutbox):
    settings.MAILERS = {"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}
    for address in ("nobody@example.invalid", jia.user.email):
        Client().post("/account/password/reset/", {"email": address})
    [mail] = mailoutbox
    text = (
        mail.body
        if way == "mail"
        else ada.client.post("/people/", {"user": jia.user.pk, "reset": ""}).text
    )
    link, client = re.search(r"/account/password/reset/key/[\w-]+/", text)[0], Client()
    client.post(
        client.get(link).url, {"password1": "another long one", "password2": "another long one"}
    )
    assert is_in(signs_in("another long one")[0]) and not is_in(jia.client)
    assert "Bad Token" in Client().get(link, follow=True).text


def test_a_project_can_require_a_second_factor_at_every_door(study, jia):
    configure_project(study.project, requires_second_factor=True, actor=None)
    assert jia.gets("workbench", study).url == "/account/second-factor/totp/activate/"
    assert (
        "second factor"
        in jia.api().post(f"/api/v1/studies/{study.pk}/queue").json()["error"]["message"]
    )
    client, _ = signs_in()
    client.post("/account/reauthenticate/", {"password": PASSWORD})
    secret = client.get("/account/second-factor/totp/activate/").context["form"].secret

    def code(step):
        return {"code": format_hotp_value(hotp_value(secret, int(time.time()) // 30 + step))}

    client.post("/account/second-factor/totp/activate/", code(0))
    assert client.get(url("workbench", study)).status_code == 200
    assert secret not in str(list(Authenticator.objects.values()))
    client, page = signs_in()
    client.post(page.request["PATH_INFO"], {"code": "000000"})
    assert not is_in(client)
    client.post(page.request["PATH_INFO"], code(1))
    assert is_in(client)


def test_deactivation_ends_logins_and_tokens_for_good_and_keeps_the_work(study, ada, jia):
    item = ada.adds_post(study, "I cannot sleep.")
    jia.submits(item, {0: "a"})
    api, (unused, _) = jia.api(), signs_in()
    ada.client.post("/people/", {"user": jia.user.pk, "deactivate": ""})
    assert not is_in(jia.client) and not is_in(signs_in()[0]) and item.annotations.count() == 1
    ada.client.post("/people/", {"user": jia.user.pk, "restore": ""})
    assert (
        not is_in(unused)
        and api.get("/api/v1/projects").status_code == 401
        and is_in(signs_in()[0])
    )


def test_acting_keeps_a_login_alive_and_polling_does_not(jia):
    sessions = Session.objects.filter(pk=jia.client.session.session_key)
    sessions.update(expire_date=(soon := timezone.now() + timedelta(minutes=1)))
    jia.client.get("/projects/", headers={"HX-Request": "true"})
    assert sessions.get().expire_date == soon
    jia.client.get("/still-here/")
    assert (
        timedelta(minutes=29) < sessions.get().expire_date - timezone.now() <= timedelta(minutes=30)
    )
    sessions.update(expire_date=timezone.now())
    assert not is_in(jia.client)


@pytest.mark.parametrize(
    ("email", "is_verified", "gets_in"),
    [
        ("jia@example.invalid", True, True),
        ("jia@example.invalid", False, False),
        ("stranger@example.invalid", True, False),
    ],
)
def test_single_sign_on_admits_only_invited_and_verified_addresses(
    email, is_verified, gets_in, settings, monkeypatch
):
    with SignOnServer() as provider:
        provider.claims = {"sub": "7", "email": email, "email_verified": is_verified}
        for name, value in (
            ("ISSUER", provider.url),
            ("CLIENT_ID", "pathways"),
            ("SECRET", "fictional"),
        ):
            monkeypatch.setenv(f"PATHWAYS_OIDC_{name}", value)
        settings.SOCIALACCOUNT_PROVIDERS, client = sign_on_providers(), Client()
        link = re.search(r'href="(/account/oidc/[^"]+)"', client.get("/sign-in/").text)[1]
        back = requests.get(client.get(link).url, allow_redirects=False).headers["Location"]
        page = client.get(back, follow=True)
    assert page.status_code == 200 and is_in(client) == gets_in and User.objects.count() == 1

    if gets_in:  # Whoever has no password must still be able to meet a project's rule.
        page = client.get("/account/second-factor/totp/activate/", follow=True)
        assert page.status_code == 200 and (
            "secret" in page.text or User.objects.get().has_usable_password()
        )
