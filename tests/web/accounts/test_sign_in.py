import re
import time
from datetime import timedelta

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotator.actions.triage.settings import configure_project
from annotator.models import Event
from tests.cast import command, url
from tests.mail_server import mail_server

PASSWORD = "a fictional password"
NEW_PASSWORD = "another long one"
RESET = "/account/password/reset/"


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
def test_a_password_link_works_once_and_ends_logins_and_tokens(
    way, ada, jia, settings, monkeypatch
):
    api = jia.api()
    with mail_server(settings, monkeypatch) as box:
        for address in ("nobody@example.invalid", jia.user.email):
            page = Client(SERVER_NAME="localhost").post(RESET, {"email": address}, follow=True)
            assert "If an account has that address" in page.text
    [mail] = box.messages
    assert mail["To"] == jia.user.email and f"{settings.SERVED_URL}{RESET}" in mail.get_content()
    text = (
        mail.get_content()
        if way == "mail"
        else ada.client.post("/people/", {"user": jia.user.pk, "reset": ""}).text
    )
    link, client = re.search(r"/account/password/reset/key/[\w-]+/", text)[0], Client()
    client.post(client.get(link).url, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})
    assert is_in(signs_in(NEW_PASSWORD)[0]) and not is_in(jia.client)
    assert api.get("/api/v1/projects").status_code == 401
    assert "Bad Token" in Client().get(link, follow=True).text


def test_the_reset_page_never_claims_a_mail_that_no_server_took(jia, settings, monkeypatch):
    def asks(address):
        return Client().post(RESET, {"email": address}, follow=True).text

    assert "sends no mail here" in asks(jia.user.email)
    assert "sends no mail here" in Client().get(RESET).text
    with mail_server(settings, monkeypatch) as box:
        box.refused = {jia.user.email}
        assert "could not be sent" in asks(jia.user.email)
    for address in (jia.user.email, "nobody@example.invalid"):  # The server has stopped.
        assert "could not be sent" in asks(address)


def test_every_other_new_password_ends_tokens_and_links_too(study, jia, monkeypatch):
    jia.user.memberships.update(role="admin")
    api = jia.api()
    jia.posts("team", study, role="admin")
    change = {
        "old_password": PASSWORD,
        "new_password1": NEW_PASSWORD,
        "new_password2": NEW_PASSWORD,
    }
    jia.client.post("/account/", change | {"password": ""})
    assert is_in(jia.client) and api.get("/api/v1/projects").status_code == 401
    assert not study.project.invitations.exists()

    api = jia.api()
    monkeypatch.setattr("getpass.getpass", lambda prompt: PASSWORD)
    command("changepassword", "JIA@example.invalid")
    assert api.get("/api/v1/projects").status_code == 401 and is_in(signs_in()[0])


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

    client, page = signs_in()
    assert "recovery codes" in page.text
    spare = Authenticator.objects.get(type="recovery_codes").wrap().get_unused_codes()[0]
    client.post(page.request["PATH_INFO"], {"code": spare})
    assert is_in(client) and "recovery codes" in client.get(reverse("mfa_reauthenticate")).text
    command("remove_second_factor", jia.user.email)
    assert not is_in(client)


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
