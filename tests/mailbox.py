"""A real SMTP server on loopback."""

import email.policy
import socket
import warnings
from contextlib import contextmanager
from urllib.parse import quote

from organizer.config.server_urls import mail_server
from tests.certificates import server_context

# aiosmtpd imports typing.ByteString.
with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    from aiosmtpd.controller import Controller
    from aiosmtpd.smtp import AuthResult

USER, PASSWORD = "news@example.org", "p@ss/w:rd #1+%"


class Mailbox:
    def __init__(self, refuses):
        self.messages, self.refuses = [], refuses

    async def handle_DATA(self, server, session, envelope):
        if self.refuses:
            return "451 Try again later"
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


def _check_login(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == (USER.encode(), PASSWORD.encode()), handled=False)


def _security(scheme, names):
    sign_in = {"authenticator": _check_login, "auth_required": True}
    if scheme == "smtp+tls":
        return sign_in | {"tls_context": server_context(*names), "require_starttls": True}
    if scheme == "smtp+ssl":
        # aiosmtpd knows of TLS only after STARTTLS.
        return sign_in | {"ssl_context": server_context(*names), "auth_require_tls": False}
    return {}


@contextmanager
def smtp_server(settings, scheme="smtp", password=PASSWORD, names=(), refuses=False):
    """Points Django at the server, and yields the list that received messages join. With TLS it demands sign-in."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    mailbox = Mailbox(refuses)
    controller = Controller(
        mailbox,
        hostname="127.0.0.1",
        port=port,
        server_hostname="localhost",
        ready_timeout=30,
        **_security(scheme, names),
    )
    controller.start()
    login = "" if scheme == "smtp" else f"{quote(USER, safe='')}:{quote(password, safe='')}@"
    settings.MAILERS = {"default": {"OPTIONS": mail_server(f"{scheme}://{login}127.0.0.1:{port}")}}
    settings.ORGANIZER_SENDS_MAIL = True
    try:
        yield mailbox.messages
    finally:
        controller.stop()
