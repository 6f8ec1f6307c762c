"""A real SMTP server on loopback, and a certificate that only the running test trusts."""

import email
import email.policy
import socket
import ssl
from contextlib import contextmanager

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from annotator.config import services

HOST = "127.0.0.1"
LOGIN = (b"pathways", b"p@ss word")


def server_tls(monkeypatch=None, folder=None):
    """A server's context. Given a `monkeypatch` and a folder, smtplib and requests trust it."""
    authority = trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(HOST).configure_cert(context)
    if monkeypatch:
        authority.cert_pem.write_to_path(bundle := folder / "authorities.pem", append=True)
        for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"):
            monkeypatch.setenv(name, str(bundle))
    return context


class Mailbox:
    def __init__(self):
        self.messages = []  # Each an `email.message.EmailMessage`.
        self.refused = set()  # Addresses that get a 550.

    @property
    def recipients(self):
        return sorted(message["To"] for message in self.messages)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        return "250 OK"


def _signs_in(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == LOGIN, handled=False)


@contextmanager
def mail_server(settings, monkeypatch, security="plain", tls=None):
    """Point Pathways at a new server, as PATHWAYS_SMTP_URL would, and yield its `Mailbox`.

    `security` is "plain", or with `tls` from `server_tls`, "starttls" or "implicit".
    """
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    scheme, options = {
        "plain": ("smtp", {"auth_require_tls": False}),
        "starttls": ("smtp", {"tls_context": tls, "require_starttls": True, "auth_required": True}),
        "implicit": ("smtps", {"ssl_context": tls, "auth_require_tls": False}),
    }[security]
    with monkeypatch.context() as patch:
        if security == "starttls":  # Pathways asks for it of any server but this machine's.
            patch.setattr(services, "is_loopback", lambda host: False)
        settings.MAILERS = services.mailers(f"{scheme}://pathways:p%40ss%20word@{HOST}:{port}")
    server = Controller(
        Mailbox(), HOST, port, server_hostname="localhost", authenticator=_signs_in, **options
    )
    server.start()
    try:
        yield server.handler
    finally:
        server.stop()
