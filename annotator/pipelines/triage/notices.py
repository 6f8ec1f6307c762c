"""Telling seniors and admins about flags, by e-mail and webhook. Only counts and a link go out."""

import hmac
import json
import time
from typing import Any

import requests
from django.conf import settings
from django.core.mail import send_mass_mail
from django.db.models import Q
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from annotator.access import Right, members_with
from annotator.domain.errors import Refusal
from annotator.models import Project, Role
from annotator.models.privacy.encryption import decrypt
from annotator.pipelines.operations.running import Run

TIMEOUT_SECONDS = 10


def send_notices(run: Run) -> dict[str, Any]:
    """A failure leaves the flags unannounced, so that it is tried again. One way failing spares the other."""
    project = run.study.project
    due = list(project.flags.filter(needs_notice=True).values_list("pk", "is_overdue"))
    late = [pk for pk, is_overdue in due if is_overdue]
    counts = {"new": len(due) - len(late), "overdue": len(late)}
    link = settings.PUBLIC_URL + reverse("triage", args=[run.study.pk])
    failed = []
    for name, is_set_up, send in (
        ("e-mail", settings.MAILERS, _mail),
        ("webhook", project.webhook_url, _call),
    ):
        try:
            if due and is_set_up:
                send(project, counts, link)
        except OSError:  # The errors of smtplib and of requests are all of this kind.
            failed.append(name)
    if failed:
        raise Refusal(
            gettext_noop("The notice could not be sent by %(way)s. It will be tried again."),
            way=", ".join(failed),
        )
    with run.writing():
        sent = project.flags.filter(pk__in=[pk for pk, _ in due])
        sent.filter(Q(is_overdue=False) | Q(pk__in=late)).update(needs_notice=False)
    return counts


def _mail(project: Project, counts: dict[str, int], link: str) -> None:
    members = members_with(project.pk, Right.TRIAGE).select_related("user")
    if not counts["overdue"]:
        members = members.filter(role=Role.SENIOR) or members
    mails = []
    for member in members:
        with translation.override(member.user.language):
            subject = gettext("Pathways: flags are waiting in “%(project)s”") % {"project": project}
            body = gettext("New flags: %(new)s. Not acknowledged in time: %(overdue)s.") % counts
        mails.append((subject, f"{body}\n\n{link}\n", None, [member.user.email]))
    send_mass_mail(mails)


def _call(project: Project, counts: dict[str, int], link: str) -> None:
    assert project.webhook_secret
    body = json.dumps(
        {"project": str(project.pk), "time": int(time.time()), "url": link} | counts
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
