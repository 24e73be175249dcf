"""A real SMTP server on loopback."""

import email.policy
import socket
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from organizer.config.server_urls import mail_server


class Mailbox:
    def __init__(self):
        self.messages = []

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@contextmanager
def smtp_server(settings):
    """Points Django at the server, and yields the list that received messages join."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    mailbox = Mailbox()
    controller = Controller(mailbox, hostname="127.0.0.1", port=port, server_hostname="localhost", ready_timeout=30)
    controller.start()
    settings.MAILERS = {"default": {"OPTIONS": mail_server(f"smtp://127.0.0.1:{port}")}}
    settings.ORGANIZER_SENDS_MAIL = True
    try:
        yield mailbox.messages
    finally:
        controller.stop()
