"""Telling seniors and admins about flags, by e-mail and webhook. Only counts and a link go out."""

import hmac
import json
import smtplib
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from typing import TypedDict

import requests
from django.conf import settings
from django.core.mail import send_mail
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from annotator.actions.triage.notices import drop_needless_notices, due_deliveries, note_attempt
from annotator.domain.errors import Refusal
from annotator.models import User
from annotator.models.privacy.encryption import decrypt
from annotator.models.triage import Delivery
from annotator.pipelines.operations.running import Run

TIMEOUT_SECONDS = 10
AT_ONCE = 8  # So that a recipient who hangs keeps no other waiting.
# The first that fits names the cause. The errors of smtplib and requests are all OSErrors.
CAUSES = (
    ((ssl.SSLError, requests.exceptions.SSLError, smtplib.SMTPNotSupportedError), "tls"),
    (smtplib.SMTPAuthenticationError, "sign_in"),
    ((smtplib.SMTPRecipientsRefused, ValueError), "address"),
    ((smtplib.SMTPResponseException, requests.HTTPError), "refused"),
    (OSError, "unreachable"),
)


class Sent(TypedDict):
    sent: int


def send_notices(run: Run) -> Sent:
    project, failed = run.study.project, 0
    drop_needless_notices(project)
    due = list(due_deliveries().filter(project=project).select_related("project", "user"))
    link = settings.SERVED_URL + reverse("triage", args=[run.study.pk])
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for delivery, cause in zip(due, pool.map(_attempt, due, [link] * len(due)), strict=True):
            # Even if the job was cancelled meanwhile: what has gone out must not go again.
            note_attempt(delivery, cause)
            failed += bool(cause)
    if failed:
        raise Refusal(
            gettext_noop("%(count)s of the notices could not be sent, and will be tried again."),
            count=failed,
        )
    return {"sent": len(due)}


def _attempt(delivery: Delivery, link: str) -> str:
    """Return the cause of a failure, or ""."""
    try:
        if delivery.user:
            _mail(delivery, delivery.user, link)
        else:
            _call(delivery, link)
    except (OSError, ValueError) as error:
        return next(cause for kinds, cause in CAUSES if isinstance(error, kinds))
    return ""


def _mail(delivery: Delivery, user: User, link: str) -> None:
    name = " ".join(delivery.project.name.split())  # A subject is one line.
    counts = {"new": delivery.new, "overdue": delivery.overdue}
    with translation.override(user.language):
        subject = gettext("Pathways: flags are waiting in “%(project)s”") % {"project": name}
        body = gettext("New flags: %(new)s. Not acknowledged in time: %(overdue)s.") % counts
    send_mail(subject, f"{body}\n\n{link}\n", None, [user.email])


def _call(delivery: Delivery, link: str) -> None:
    project = delivery.project
    assert project.webhook_secret
    body = json.dumps(
        {
            "project": str(project.pk),
            "time": int(time.time()),
            "url": link,
            "new": delivery.new,
            "overdue": delivery.overdue,
        }
    ).encode()
    signature = hmac.new(decrypt(project.webhook_secret).encode(), body, "sha256").hexdigest()
    headers = {"Content-Type": "application/json", "X-Pathways-Signature": f"sha256={signature}"}
    with requests.post(
        project.webhook_url,
        body,
        headers=headers,
        timeout=TIMEOUT_SECONDS,
        allow_redirects=False,
        stream=True,
    ) as reply:
        if reply.status_code >= 300:
            raise requests.HTTPError
