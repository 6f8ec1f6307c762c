import hmac
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.actions.triage.flags import escalate
from annotator.actions.triage.settings import configure_project
from annotator.models import Flag, Role, User
from annotator.models.triage import Delivery
from tests.cast import Person, url, work_off
from tests.chat_server import ChatServer
from tests.mail_server import mail_server, server_tls
from tests.triage_posts import PLAN
from tests.web.tour import MARKUP


@pytest.fixture
def mailbox(settings, monkeypatch):
    with mail_server(settings, monkeypatch) as box:
        yield box


@pytest.fixture
def webhook(study, ada, chat_server):
    chat_server.reply = lambda request: (200, {}, {})
    configure_project(study.project, webhook_url=chat_server.url, actor=ada.user)
    return chat_server


def later():
    """As the workers would, once every wait has passed."""
    Delivery.objects.update(due_at=timezone.now())
    work_off()


def flag(ada, study, text=PLAN):
    post = ada.adds_post(study, text).post
    work_off()
    return post


@pytest.mark.parametrize("security", ["starttls", "implicit"])
def test_mail_goes_encrypted_and_only_to_a_trusted_server(
    security, study, ada, sara, settings, monkeypatch, tmp_path
):
    with mail_server(settings, monkeypatch, security, server_tls()) as box:
        flag(ada, study)
    assert not box.messages and "certificate" in sara.reads("triage", study)
    with mail_server(settings, monkeypatch, security, server_tls(monkeypatch, tmp_path)) as box:
        later()
    assert box.recipients == [sara.user.email] and "not reaching" not in sara.reads("triage", study)
    assert f"http://127.0.0.1:8000{url('triage', study)}" in box.messages[0].get_content()


@pytest.mark.parametrize("is_trusted", [True, False])
def test_an_https_webhook_is_signed(is_trusted, study, ada, settings, monkeypatch, tmp_path):
    settings.SERVED_URL = "https://pathways.example.invalid"
    tls, server = server_tls(monkeypatch, tmp_path) if is_trusted else server_tls(), ChatServer()
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    server.reply = lambda request: (200, {}, {})
    address = server.url.replace("http:", "https:")
    secret = configure_project(study.project, webhook_url=address, actor=ada.user)
    with server:
        flag(ada, study)
    if not is_trusted:
        assert not server.requests and Delivery.objects.get().cause == "tls"
        return
    [call] = server.requests
    body = json.dumps({name: call[name] for name in ("project", "time", "url", "new", "overdue")})
    signature = hmac.new(secret.encode(), body.encode(), "sha256").hexdigest()
    assert call["headers"]["X-Pathways-Signature"] == f"sha256={signature}"
    assert call["url"] == settings.SERVED_URL + url("triage", study)


def test_a_failing_recipient_holds_nobody_up_and_makes_nobody_hear_twice(
    study, ada, jia, sara, mailbox, webhook
):
    sam, sol = Person("Sam", Role.SENIOR), Person("Sol", Role.SENIOR)
    for person in (sam, sol):
        study.project.memberships.create(user=person.user, role=person.role)
    User.objects.filter(pk=sol.user.pk).update(email="söl@example.invalid")
    mailbox.refused.add(sara.user.email)
    webhook.reply = lambda request: (500, {}, {})
    post = flag(ada, study)
    work_off()
    assert mailbox.recipients == [sam.user.email] and len(webhook.requests) == 1
    page = ada.reads("triage", study)
    assert all(f"not reaching {name}" in page for name in ("Sara", "Sol", "the webhook"))

    webhook.reply = lambda request: (200, {}, {})
    later()
    later()
    assert mailbox.recipients == [sam.user.email] and len(webhook.requests) == 2

    mailbox.refused.clear()
    study.project.memberships.filter(user=sol.user).update(is_active=False)
    escalate(post, actor=jia.user)
    later()
    owed = {message["To"]: message.get_content()[:12] for message in mailbox.messages[1:]}
    assert owed == {sam.user.email: "New flags: 1", sara.user.email: "New flags: 2"}
    assert "not reaching" not in ada.reads("triage", study)


def test_a_late_flag_goes_up_to_the_admins_and_no_notice_holds_text(
    study, ada, sara, mailbox, webhook
):
    post = flag(ada, study)
    Flag.objects.update(raised_at=timezone.now() - timedelta(hours=2))
    work_off()
    assert not Flag.objects.get().is_overdue  # Historical data has no deadline.

    configure_project(study.project, is_live=True, actor=ada.user)
    work_off()
    assert not Flag.objects.get().is_overdue
    Flag.objects.update(raised_at=timezone.now() - timedelta(hours=2))
    work_off()
    assert "not been acknowledged in time" in ada.reads("dashboard", study)
    assert [address[:3] for address in mailbox.recipients] == ["ada", "sar", "sar"]
    assert [(call["new"], call["overdue"]) for call in webhook.requests] == [(1, 0), (0, 1)]
    assert "pills" not in str([webhook.requests, *map(str, mailbox.messages)])

    sara.posts("flag", study, post.pk, acknowledge="open")
    assert "been acknowledged in time" not in ada.reads("dashboard", study)


def test_notices_keep_their_distance_and_none_goes_for_flags_that_were_taken(
    study, ada, sara, mailbox
):
    posts = [flag(ada, study, f"{PLAN} Day {n}.") for n in range(2)]
    assert len(mailbox.messages) == 1
    for post in posts:
        sara.posts("flag", study, post.pk, acknowledge="open")
    later()
    assert len(mailbox.messages) == 1


def test_a_projects_name_stays_text_in_a_notice(ada, mailbox):
    flag(ada, ada.opens_study(name=f"%(new)s {MARKUP}"))
    [mail] = mailbox.messages
    assert f"%(new)s {MARKUP}" in mail["Subject"] and mail.get_content_type() == "text/plain"
